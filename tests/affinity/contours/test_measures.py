import numpy as np
import pytest
from scenes import along, circle, clutter, table

from grouper import edgelet_affinity
from grouper.affinity.contours import hh, wt
from grouper.affinity.contours.links import LinkModel, step_densities


def simulate_walks(rng, diffusion, duration, count=200_000, steps=50):
    """End points x + iy and headings of unit-speed particles whose heading is a Brownian motion."""
    dt = np.broadcast_to(duration / steps, count)
    z, heading = np.zeros(count, complex), np.zeros(count)
    for _ in range(steps):
        turn = rng.normal(size=count) * np.sqrt(diffusion * dt)
        z, heading = z + dt * np.exp(1j * (heading + turn / 2)), heading + turn
    return z, heading


@pytest.mark.parametrize(("a", "b"), [(0.0, 0.0), (-0.15, 0.15), (0.08, 0.08), (0.0, 0.25)])
def test_wt_has_the_angular_shape_of_a_simulated_walk(rng, a, b):
    z, heading = simulate_walks(rng, diffusion=0.05, duration=1.0)
    start, end = -np.angle(z), heading - np.angle(z)

    def frequency(a, b):
        return np.mean((abs(start - a) < 0.02) & (abs(end - b) < 0.02))

    formula = wt.transition(np.ones(2), np.array([a, 0]), np.array([b, 0]), diffusion=0.05)
    assert formula[0] / formula[1] == pytest.approx(frequency(a, b) / frequency(0, 0), rel=0.15)


def test_wt_steepest_descent_is_near_the_integral(rng):
    r, (a, b) = rng.uniform(0.5, 3, 30), rng.normal(0, 0.2, (2, 30))
    t, T = np.linspace(0.01, 10, 20_000)[:, None], wt.DIFFUSION
    cost = 6 * ((2 + np.cos(b - a)) / 3 * t**2 - r * (np.cos(a) + np.cos(b)) * t + r**2) / (T * t**3)
    integral = np.trapezoid(3 * np.exp(-cost - t / wt.DECAY) / np.sqrt(np.pi**3 * T**3 * t**7 / 2), t, axis=0)
    np.testing.assert_allclose(wt.transition(r, a, b), integral, rtol=0.2)


def test_the_contour_level_steps_have_the_variances_of_a_simulated_walk(rng):
    _, u_rate, _, v_rate = wt.BENDS[1]
    z, heading = simulate_walks(rng, diffusion=v_rate, duration=2.0)
    assert np.var(heading / 2 - np.angle(z)) == pytest.approx(2 * u_rate, rel=0.03)


@pytest.mark.parametrize("even", [0.0, 0.7])
def test_a_smooth_step_is_a_probability_density(rng, even):
    model = LinkModel(wt.BENDS[1:2], np.array([1.0, 0.0]), 2.0, 0.01, 0.05, even)
    r, u, v = rng.uniform([0, -0.7, -2], [20, 0.7, 2], (1_000_000, 3)).T
    density = step_densities(model, np.c_[r, u - v / 2, u + v / 2]).sum(axis=1)
    assert np.mean(density * r) * 20 * 1.4 * 4 == pytest.approx(1, rel=0.06)


def test_hh_prefers_cocircular_straight_and_near():
    r, a, b = np.array([[1, 0, 0], [1, -0.4, 0.4], [1, 0.4, 0.4], [3, 0, 0], [1, np.pi - 0.4, 0.4]]).T
    straight, arc, zigzag, far, flipped = hh.cocircularity(r, a, b)
    assert straight > arc > 10 * zigzag
    assert straight > far
    assert flipped == pytest.approx(arc)


def test_pairwise_matrices(rng):
    edgelets = table(along(circle(60), count=30, rng=rng), clutter(60, rng))
    directed, folded, cocircular = (
        edgelet_affinity(edgelets, measure=name, pairwise=True).matrix.toarray() for name in ("wt", "wt-sym", "hh")
    )
    reverse = np.arange(180) ^ 1
    assert abs(directed - directed.T).max() > 0.5
    np.testing.assert_allclose(directed, directed[np.ix_(reverse, reverse)].T, atol=1e-9)
    np.testing.assert_allclose(folded, directed.reshape(90, 2, 90, 2).max(axis=(1, 3)), atol=1e-9)
    np.testing.assert_allclose(cocircular, cocircular.T)


def test_support_flows_to_the_edgelet_ahead():
    directed = edgelet_affinity(table([[0, 0, 0], [5, 0, 0]]), pairwise=True).matrix.toarray()
    assert directed[2, 0] == pytest.approx(1)
    assert directed[0, 2] < 1e-3
