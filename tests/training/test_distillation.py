import copy
from itertools import repeat

import numpy as np
import pytest
import torch

from toxoscope.models.serialization import load_model
from toxoscope.synthesis.optics import Optics
from toxoscope.synthesis.scenes import render_scene
from toxoscope.training.batches import collate_scenes
from toxoscope.training.distillation import iterate_distillation_losses


def backpropagate_distillation(student, teacher):
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    batch = collate_scenes([render_scene(rng, 96, 4, parasites=True, optics=Optics.STAINED)])
    student.zero_grad()
    sum(next(iterate_distillation_losses(student, teacher, repeat(batch), rng)).values()).backward()


@pytest.mark.parametrize("name", ["detector.maps.bias", "classifier.extractor.10.bias"])
@pytest.mark.parametrize("shift", [-0.5, 0.5])
def test_gradient_vanishes_at_the_teacher_and_opposes_a_shift_from_it(name, shift):
    teacher = load_model().primary.eval()
    student = copy.deepcopy(teacher)
    parameter = student.get_parameter(name)
    backpropagate_distillation(student, teacher)
    unshifted_norm = parameter.grad.norm()
    parameter.data += shift
    backpropagate_distillation(student, teacher)
    assert shift * parameter.grad.sum() > 100 * unshifted_norm
    assert all(weight.grad is None for weight in teacher.parameters())
