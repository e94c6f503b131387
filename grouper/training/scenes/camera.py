"""Textures, and what a camera does to a scene: blur, noise, range and compression."""

import io

import numpy as np
from PIL import Image
from scipy import fft, ndimage

from grouper.training.augment import log_uniform


def coordinates(side: int) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of each pixel."""
    y, x = np.indices((side, side), np.float32)
    return x, y


def turned(x: np.ndarray, y: np.ndarray, angle: float) -> tuple[np.ndarray, np.ndarray]:
    """Coordinates along and across a direction."""
    cosine, sine = float(np.cos(angle)), float(np.sin(angle))
    return cosine * x + sine * y, cosine * y - sine * x


def covered(distance: np.ndarray) -> np.ndarray:
    """The share of each pixel inside an outline, from its distance inside."""
    return (distance + 0.5).clip(0, 1)


def swell(rng: np.random.Generator, side: int, wavelength: float) -> np.ndarray:
    """A smooth random field of about unit size."""
    knots = int(np.clip(2 * side / wavelength, 2, side))
    coarse = Image.fromarray(rng.standard_normal((knots, knots), np.float32))
    return np.array(coarse.resize((side, side), Image.Resampling.BICUBIC))


def texture(rng: np.random.Generator, side: int, grain: float | None = None) -> np.ndarray:
    """A random surface of unit variance: grainy, cloudy, brushed or speckled."""
    grain = grain or log_uniform(rng, 0.4, 4)
    frequencies = fft.rfftfreq(side).astype(np.float32), fft.fftfreq(side).astype(np.float32)[:, None]
    along, across = turned(*frequencies, rng.uniform(0, np.pi))
    stretch = log_uniform(rng, 1.5, 10) if rng.random() < 0.2 else 1
    squared = (2 * np.pi * grain) ** 2 * ((stretch * along) ** 2 + across**2)
    gain = np.exp(-np.minimum(squared, 30) / 2) if rng.random() < 0.4 else (1 + squared) ** -rng.uniform(0.5, 1.2)
    field = fft.irfft2(gain * fft.rfft2(rng.standard_normal((side, side), np.float32)), (side, side))
    if rng.random() < 0.25:
        field = float(rng.choice([-1, 1])) * np.maximum(field / field.std(), rng.uniform(0, 1.3))
    return (field - field.mean()) / (field.std() + 1e-6)


def tint(rng: np.random.Generator, channels: int, spread: float = 0.4) -> np.ndarray:
    """A gain for each channel, with a mean of 1."""
    gains = np.exp(spread * rng.standard_normal((channels, 1, 1), np.float32))
    return gains / gains.mean()


def compressed(planes: np.ndarray, quality: int) -> np.ndarray:
    """Planes of 0 to 1 after being saved as a JPEG."""
    pixels = np.moveaxis(255 * planes.clip(0, 1), 0, -1).round().astype(np.uint8)
    file = io.BytesIO()
    Image.fromarray(pixels.squeeze()).save(file, "JPEG", quality=quality)
    return np.moveaxis(np.atleast_3d(np.asarray(Image.open(file), np.float32)), -1, 0) / 255


def stretched(rng: np.random.Generator, planes: np.ndarray) -> np.ndarray:
    """Planes with all but some extremes between 0 and 1."""
    tail = log_uniform(rng, 0.02, 3)
    low, high = np.percentile(planes[:, ::2, ::2], (tail, 100 - tail)).tolist()
    return (planes - low) / max(high - low, 0.15 * float(np.ptp(planes)), 1e-6)


def two_toned(rng: np.random.Generator, drawn: np.ndarray) -> np.ndarray:
    """A mask as a picture in black and white, with its jagged outlines and without any noise."""
    return (drawn if rng.random() < 0.5 else ~drawn)[None].astype(np.float32)


def _noisy(rng: np.random.Generator, light: np.ndarray, noise: float) -> np.ndarray:
    kind = rng.random()
    if kind < 0.15:
        dark_level = log_uniform(rng, 0.02, 1)
        photons = (1 + dark_level) / noise**2
        return rng.poisson(photons * (light - light.min() + dark_level)).astype(np.float32) / photons
    grain = rng.standard_normal(light.shape, np.float32)
    if kind < 0.35:
        grain = 1.6 * ndimage.gaussian_filter(grain, (0, 0.7, 0.7), truncate=2.5)
    elif kind < 0.55:
        brightness = (light - light.min()) / (np.ptp(light) + 1e-6)
        grain *= np.sqrt(0.2 + brightness)
    return light + noise * grain


def photographed(rng: np.random.Generator, light: np.ndarray, *, blur: float, noise: float) -> np.ndarray:
    """A picture of a scene (C, H, W), with at most this blur and this noise."""
    side = light.shape[1]
    if rng.random() < 0.4:
        light = light + log_uniform(rng, 0.03, 0.4) * swell(rng, side, rng.uniform(100, 200))
    if rng.random() < 0.8:
        sigma = log_uniform(rng, 0.45, max(blur, 0.8))
        light = ndimage.gaussian_filter(light, (0, sigma, sigma), truncate=3)
    if rng.random() < 0.92:
        light = _noisy(rng, light, noise * max(rng.random() ** 1.7, 0.02))
    planes = stretched(rng, light)

    # Elsewhere in a large image there may be something far brighter or darker.
    contrast = log_uniform(rng, 0.06, 0.7) if rng.random() < 0.3 else rng.uniform(0.65, 1.1)
    planes = contrast * planes + (1 - contrast) * rng.beta(0.6, 0.6)
    if contrast > 0.3 and rng.random() < 0.15:
        planes = compressed(0.1 + 0.8 * planes, int(rng.integers(40, 95))) / 0.8 - 0.125
    return planes.clip(-1, 2).astype(np.float32)
