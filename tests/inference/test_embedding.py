from dataclasses import replace

import numpy as np
from helpers import create_detections, create_field_result
from scipy.stats import spearmanr

from toxoscope.core.objects import ObjectClass
from toxoscope.core.review import Field
from toxoscope.inference.embedding import Embedding, compute_diffusion_coordinates, sample_object_ids


def test_pseudotime_follows_a_nearly_closed_curve():
    angles = np.sort(np.random.default_rng(0).uniform(0, 5.3, 300))
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    times = Embedding(None, None, compute_diffusion_coordinates(points)).compute_pseudotimes(0)
    assert spearmanr(times, angles).statistic > 0.95 > spearmanr(np.linalg.norm(points - points[0], axis=1), angles)[0]


def test_sample_keeps_rare_parasites_among_many_hosts():
    field = Field(
        create_field_result(
            create_detections((1, 1, ObjectClass.PARASITE, 0.9), *[(5, 5, ObjectClass.RED_CELL, 0)] * 300)
        )
    )
    object_ids = sample_object_ids([replace(field, id=field_id) for field_id in (3, 4, 5)], 20)
    assert (len(object_ids), object_ids[object_ids[:, 1] == 0, 0].tolist()) == (20, [3, 4, 5])
