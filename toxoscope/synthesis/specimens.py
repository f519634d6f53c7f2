"""The composition of each kind of specimen: which objects it has, and how many."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from toxoscope.synthesis import cells, clutter, malaria, nuclei, protozoa
from toxoscope.synthesis.canvas import Canvas, sample_log_uniform
from toxoscope.synthesis.palette import Palette
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters, draw_free_tachyzoites
from toxoscope.synthesis.tissue_cells import draw_monolayer, draw_refractile_cell, draw_squamous_cell

_COMMON_CLUTTER = (clutter.draw_dirt, clutter.draw_precipitate, clutter.draw_dust_ring)
_CLUTTER = (
    *_COMMON_CLUTTER,
    clutter.draw_fiber,
    clutter.draw_smudge_cell,
    clutter.draw_yeast,
    clutter.draw_bacteria,
)


def _sample_repeats(canvas: Canvas, probability: float, low: float, high: float) -> range:
    """With `probability`, return a range of between `low` and `high` items per 100 × 100 µm; else an empty one."""
    return range(
        canvas.sample_count(sample_log_uniform(canvas.rng, low, high)) if canvas.rng.random() < probability else 0
    )


def _draw_free_malaria(canvas: Canvas, palette: Palette, probability: float) -> None:
    for stage, max_density in (
        (malaria.draw_blood_stage, 60),
        (malaria.draw_crescent_stage, 16),
        (malaria.draw_merozoites, 5),
    ):
        for _ in _sample_repeats(canvas, probability, max_density / 10, max_density):
            if (position := canvas.find_free_position(2.5, 0.3 if canvas.rng.random() < 0.6 else 1)) is not None:
                stage(canvas, palette, position)


def _draw_blood_film(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    rng = canvas.rng
    for _ in _sample_repeats(canvas, 0.5, 1, 6):
        cells.draw_leukocyte(canvas, palette)
    if parameters:
        draw_free_tachyzoites(canvas, parameters, dense=False)
    infected_fraction = rng.uniform(0.05, 0.5) if palette.is_stained and rng.random() < 0.5 else 0
    cells.draw_red_cells(canvas, palette, rng.uniform(30, 240), infected_fraction=infected_fraction)
    for _ in _sample_repeats(canvas, 0.85, 5, 45):
        cells.draw_platelets(canvas, palette)
    if palette.is_stained:
        _draw_free_malaria(canvas, palette, 0.2)


def _draw_exudate(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None, *, dense: bool) -> None:
    for _ in _sample_repeats(canvas, 0.35 if parameters else 0, 2, 8):
        cells.draw_leukocyte(canvas, palette, parameters)
    for _ in _sample_repeats(canvas, 0.12 * palette.is_stained, 2, 8):
        cells.draw_leukocyte(canvas, palette, has_amastigotes=True)
    for _ in _sample_repeats(canvas, 0.75, 2, 25):
        cells.draw_leukocyte(canvas, palette)
    for _ in _sample_repeats(canvas, 0.4 * palette.is_stained, 3, 15):
        cells.draw_shrunken_cell(canvas, palette)
    if canvas.rng.random() < 0.2:
        cells.draw_red_cells(canvas, palette, sample_log_uniform(canvas.rng, 3, 30))
    for _ in _sample_repeats(canvas, 0.15 if parameters else 0.6, 5, 40):
        cells.draw_platelets(canvas, palette)
    if parameters:
        draw_free_tachyzoites(canvas, parameters, dense=dense)
    for _ in _sample_repeats(canvas, 0.5 * palette.is_stained, 8, 60):
        clutter.draw_cytoplasm_fragment(canvas, palette)


def _draw_sparse_culture(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    for _ in range(1 + canvas.sample_count(5)):
        cells.draw_adherent_cell(canvas, palette, parameters if canvas.rng.random() < 0.8 else None)
    for _ in _sample_repeats(canvas, 0.8, 4, 30):
        cells.draw_cell_process(canvas, palette, canvas.sample_position())
    if parameters and canvas.rng.random() < 0.5:
        draw_free_tachyzoites(canvas, parameters, dense=False)


def _draw_thick_film(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    clutter.draw_haze(canvas, palette, sample_log_uniform(canvas.rng, 0.04, 0.35))
    for _ in _sample_repeats(canvas, 0.7, 2, 12):
        cells.draw_leukocyte(canvas, replace(palette, plasma=palette.plasma * 0.2))
    _draw_free_malaria(canvas, palette, 0.7)
    for _ in _sample_repeats(canvas, 0.6, 5, 50):
        cells.draw_platelets(canvas, palette)
    if parameters:
        draw_free_tachyzoites(canvas, parameters, dense=False)


def _draw_feathered_edge(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    """Draw the end of a blood film, where platelets accumulate among few red cells."""
    if parameters:
        draw_free_tachyzoites(canvas, parameters, dense=False)
    cells.draw_red_cells(canvas, palette, sample_log_uniform(canvas.rng, 5, 60))
    for _ in _sample_repeats(canvas, 1, 10, 120):
        cells.draw_platelets(canvas, palette)


def _draw_cytology(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    """Draw a lavage, a swab or an aspirate: squamous cells, leukocytes and bare nuclei."""
    for _ in _sample_repeats(canvas, 0.65, 2, 9):
        draw_squamous_cell(canvas, palette)
    if palette.is_stained:
        for _ in _sample_repeats(canvas, 0.6, 2, 20):
            cells.draw_leukocyte(canvas, palette, parameters if canvas.rng.random() < 0.15 else None)
    if parameters:
        draw_free_tachyzoites(canvas, parameters, dense=False)
    if palette.is_stained:
        _scatter_objects(canvas, palette, nuclei.draw_bare_nucleus, 0.85, 8, 90)
        _scatter_objects(canvas, palette, nuclei.draw_apoptotic_bodies, 0.6, 3, 30)
    else:
        _draw_refractile_cells(canvas, palette, 0.8)


def _draw_aspirate(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    """Draw a thick smear of fragile cells: crowded, smeared nuclei in a stained background."""
    clutter.draw_haze(canvas, palette, sample_log_uniform(canvas.rng, 0.05, 0.9))
    if parameters:
        draw_free_tachyzoites(canvas, parameters, dense=False)
    _scatter_objects(canvas, palette, partial(nuclei.draw_bare_nucleus, is_smeared=True), 1, 40, 200)
    for _ in _sample_repeats(canvas, 0.6, 10, 60):
        clutter.draw_fiber(canvas, palette)


def _draw_lysed_culture(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    """Draw a lysed culture: clumps of tachyzoites among a few host cells and many fragments of others."""
    for _ in _sample_repeats(canvas, 0.6, 2, 10):
        cells.draw_leukocyte(canvas, palette)
    if parameters:
        draw_free_tachyzoites(canvas, parameters, dense=True)
    for _ in _sample_repeats(canvas, 0.7, 20, 120):
        clutter.draw_cytoplasm_fragment(canvas, palette)


def _draw_refractile_cells(canvas: Canvas, palette: Palette, probability: float) -> None:
    mean_radius = sample_log_uniform(canvas.rng, 1.5, 9)
    for _ in _sample_repeats(canvas, probability, 60 / mean_radius**2, 900 / mean_radius**2):
        draw_refractile_cell(canvas, palette, mean_radius)


def _draw_suspension(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    """Draw an unstained suspension of free tachyzoites and rounded cells."""
    if parameters:
        draw_free_tachyzoites(canvas, parameters, dense=False)
    _draw_refractile_cells(canvas, palette, 0.75)


def _draw_confluent_culture(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    has_vacuoles = canvas.rng.random() < 0.75
    draw_monolayer(canvas, palette, parameters if has_vacuoles else None)
    if parameters and (not has_vacuoles or canvas.rng.random() < 0.3):
        draw_free_tachyzoites(canvas, parameters, dense=False)
    if not palette.is_stained:
        for _ in _sample_repeats(canvas, 0.3, 1, 5):
            draw_refractile_cell(canvas, palette, 7)


def _scatter_objects(
    canvas: Canvas,
    palette: Palette,
    draw: Callable[[Canvas, Palette, np.ndarray], None],
    probability: float,
    low: float,
    high: float,
) -> None:
    """With `probability`, call `draw` at between `low` and `high` free positions per 100 × 100 µm."""
    for _ in _sample_repeats(canvas, probability, low, high):
        if (position := canvas.find_free_position(2.5, 0.3)) is not None:
            draw(canvas, palette, position)


def draw_lookalikes(canvas: Canvas, palette: Palette) -> None:
    """Add objects that resemble tachyzoites."""
    _scatter_objects(canvas, palette, protozoa.draw_trypanosome, 0.2 if palette.is_stained else 0.03, 10, 50)
    for draw in (clutter.draw_yeast, clutter.draw_bacteria):  # a contaminated specimen
        for _ in _sample_repeats(canvas, 0.03 if palette.is_stained else 0.1, 8, 50):
            draw(canvas, palette)
    for _ in _sample_repeats(canvas, 0 if palette.is_stained else 0.4, 6, 50):
        clutter.draw_defocused_particle(canvas, palette)
    if palette.is_stained:
        _scatter_objects(canvas, palette, protozoa.draw_trypanosome_tangle, 0.04, 2, 7)
        _scatter_objects(canvas, palette, protozoa.draw_amastigotes, 0.07, 4, 25)
        _scatter_objects(canvas, palette, protozoa.draw_babesia, 0.03, 4, 25)
        _scatter_objects(canvas, palette, nuclei.draw_bare_nucleus, 0.2, 4, 40)
        _scatter_objects(canvas, palette, nuclei.draw_apoptotic_bodies, 0.1, 3, 20)
        _scatter_objects(canvas, palette, nuclei.draw_giant_platelet, 0.17, 4, 30)


class Specimen(NamedTuple):
    """A kind of specimen, with its probability among stained and among unstained scenes.

    Attributes:
        is_crowded: Whether most of its tachyzoites lie in clumps or in vacuoles, which identify even atypical ones.
    """

    draw: Callable[[Canvas, Palette, TachyzoiteParameters | None], None]
    stained_probability: float
    unstained_probability: float
    is_crowded: bool = False


_SPECIMENS = (
    Specimen(_draw_blood_film, 0.22, 0.07),
    Specimen(partial(_draw_exudate, dense=False), 0.13, 0.07),
    Specimen(partial(_draw_exudate, dense=True), 0.16, 0.08, is_crowded=True),
    Specimen(_draw_lysed_culture, 0.07, 0, is_crowded=True),
    Specimen(_draw_aspirate, 0.08, 0),
    Specimen(_draw_sparse_culture, 0.05, 0.23, is_crowded=True),
    Specimen(_draw_thick_film, 0.07, 0),
    Specimen(_draw_feathered_edge, 0.06, 0),
    Specimen(_draw_cytology, 0.11, 0.12),
    Specimen(_draw_confluent_culture, 0.05, 0.2, is_crowded=True),
    Specimen(_draw_suspension, 0, 0.23),
)


def sample_specimen(rng: np.random.Generator, *, is_stained: bool) -> Specimen:
    probabilities = [kind.stained_probability if is_stained else kind.unstained_probability for kind in _SPECIMENS]
    return _SPECIMENS[rng.choice(len(_SPECIMENS), p=probabilities)]


def draw_specimen(
    canvas: Canvas, specimen: Specimen, palette: Palette, parameters: TachyzoiteParameters | None
) -> None:
    """Draw `specimen` with its look-alikes and artifacts, and with tachyzoites if `parameters`."""
    rng, is_stained = canvas.rng, palette.is_stained
    specimen.draw(canvas, palette, parameters)
    if rng.random() < 0.6:
        clutter.draw_haze(canvas, palette, sample_log_uniform(rng, 0.01, 0.12 if is_stained else 0.04))
    draw_lookalikes(canvas, palette)
    for draw in _CLUTTER:
        is_common = draw in _COMMON_CLUTTER or (draw is clutter.draw_yeast and not is_stained)
        for _ in _sample_repeats(canvas, 0.4 if is_common else 0.15, 1.5, 20 if is_common else 6):
            draw(canvas, palette)
    if is_stained and rng.random() < 0.12:
        clutter.draw_scratch(canvas, palette)
