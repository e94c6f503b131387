"""The manual's pictures of results. The one on training needs the extra `train`."""

from skimage import data

import grouper
from scripts.samples.sheets import DATA, drawn, plain, write


def ridges_of(image):
    return grouper.find_contours(grouper.extract_ridges(image))


def samples() -> None:
    coffee = grouper.read_image(DATA / "coffee.jpg")
    nuclei = grouper.read_image(DATA / "nuclei/control.tif", channel="DAPI")
    fibres, _ = grouper.synthesize("fibres", rng=1)
    star = grouper.read_table(DATA / "star.csv")
    pairs = [(grouper.find_contours(coffee), coffee), (grouper.find_cells(nuclei), nuclei), (ridges_of(fibres), fibres)]
    before = [plain(image, 280) for _, image in pairs] + [drawn(star, None, 280)]
    write("samples", before, [drawn(*pair, 280) for pair in (*pairs, (grouper.find_contours(star), None))])


def tutorial() -> None:
    dapi, gfp = (grouper.read_image(DATA / "nuclei/treated.tif", channel=name) for name in ("DAPI", "GFP"))
    write("tutorial", [plain(dapi, 380), plain(gfp, 380), drawn(grouper.find_cells(dapi), dapi, 380)])


def concepts() -> None:
    edgelets = grouper.read_table(DATA / "star.csv")
    affinity = grouper.edgelet_affinity(edgelets)
    write("concepts", [drawn(stage, None, 380) for stage in (edgelets, affinity, grouper.group_edgelets(affinity))])


def ridges() -> None:
    images = grouper.synthesize("fibres", rng=1)[0], data.retina()
    write("ridges", [panel for image in images for panel in (plain(image, 400), drawn(ridges_of(image), image, 400))])


def phase() -> None:
    coffee, layers = grouper.read_image(DATA / "coffee.jpg"), grouper.synthesize("layers")[0]
    panels = []
    for image, measure in ((coffee, "boundary"), (coffee, "figure"), (layers, "occlusion")):
        found = grouper.partition(grouper.relate(grouper.extract_regions(image), measure=measure))
        panels.append(drawn(found, image, 360))
    bars = grouper.relate(grouper.synthesize("incoherent-ground")[0], measure="contrast")
    write("phase", [*panels, drawn(grouper.partition(bars), None, 360)])


def training() -> None:
    images, masks = (
        [grouper.read_image(path) for path in sorted((DATA / "pollen" / folder).iterdir())]
        for folder in ("images", "masks")
    )
    trained = grouper.train(images, masks)
    print(f"pollen: F {trained.before:.3f} before, {trained.after:.3f} after")
    new = grouper.read_image(DATA / "pollen/new.png")
    write("training", [drawn(grouper.find_cells(new, model=model), new, 380) for model in (None, trained.model)])
