"""One run of adaptation: read a lab's fields, fine-tune a copy of the model, and compare the two."""

import copy
import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from msgspec import structs
from torch import Tensor

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.objects import Annotations
from toxoscope.core.translation import tr
from toxoscope.inference.preparation import FieldPreparer
from toxoscope.models.bundle import DetectionModel, ModelBundle
from toxoscope.models.serialization import load_model
from toxoscope.synthesis.bananas import render_banana
from toxoscope.synthesis.scenes import Scene
from toxoscope.training.adaptation.appearance import LabAppearance
from toxoscope.training.adaptation.comparison import CheckSets, Comparison, compare_models
from toxoscope.training.adaptation.lab_fields import LabField, LabFile, MinedField, mine_field, read_lab_fields
from toxoscope.training.adaptation.scenes import AdaptationScenes
from toxoscope.training.batches import SceneBatch, collate_scenes
from toxoscope.training.distillation import iterate_distillation_losses
from toxoscope.training.fcgan import create_source_crops
from toxoscope.training.joint_losses import iterate_joint_losses
from toxoscope.training.trainer import Progress, train_network

MIN_AREA_MM2 = 0.04  # about three fields at ×1000
_MAX_FILE_COUNT, _MAX_PIXEL_COUNT = 120, 30_000_000
_HOLD_OUT_INTERVAL = 4  # One in this many controls, and one in this many corrected fields, is not trained on.
_MAX_APPEARANCE_FIELDS, _APPEARANCE_SIDE = 24, 384
_MAX_PSEUDO_LABELED_FIELDS = 30
_READING_FRACTION, _TRAINING_FRACTION = 0.1, 0.8  # of the whole run


@dataclass(frozen=True)
class AdaptationConfig:
    """`rendered_scenes` are rendered for training, and `check_scenes` more for the comparison."""

    seed: int = 0
    training_steps: int = 300
    learning_rate: float = 8e-4
    rendered_scenes: int = 200
    check_scenes: int = 200


def _iterate_losses(
    model: DetectionModel,
    starting_model: DetectionModel,
    scenes: AdaptationScenes,
    fields: Sequence[MinedField],
    rng: np.random.Generator,
) -> Iterator[dict[str, Tensor]]:
    """`model` learns the labels of the scenes that look like `fields`, and `starting_model`'s outputs on the others."""

    def collate_batch(batch: Sequence[Scene]) -> SceneBatch:
        return collate_scenes([replace(scene, image=model.preprocess(scene.image)) for scene in batch])

    model.eval()  # A batch of three scenes is too small for batch normalization, so its statistics stay fixed.
    sources = create_source_crops([render_banana(rng) for _ in range(50)], rng)
    lab_batches = (collate_batch(scenes.sample_batch(rng, fields)) for _ in itertools.count())
    general_batches = (
        collate_batch([scenes.sample_general_scene(rng, int(rng.integers(len(scenes.general))))])
        for _ in itertools.count()
    )
    yield from map(
        operator.or_,
        iterate_joint_losses(model, lab_batches, sources, rng),
        iterate_distillation_losses(model, starting_model, general_batches, rng),
        strict=True,
    )


class Adaptation:
    """Fine-tunes the model at `model_path` on `files` while `run_stages` is iterated. It saves nothing.

    Attributes:
        fields: The assessable pages that were read.
        is_grayscale: Whether most of them lack color. Only fields that share their detection model are used.
        skipped: A message for each page that was refused or could not be read.
        fraction_done: The progress, from 0 to 1.
    """

    def __init__(
        self,
        model_path: Path,
        files: Sequence[LabFile],
        name: str,
        device: torch.device,
        config: AdaptationConfig | None = None,
    ) -> None:
        self.starting_model = load_model(model_path).to_device(device)
        if self.starting_model.config.categories:
            message = tr("“{name}” was trained from boxes, and learns only from more boxes.")
            raise ToxoscopeError(message.format(name=self.starting_model.config.name))
        self.adapted_model = copy.deepcopy(self.starting_model)
        self.fields: list[LabField] = []
        self.skipped: list[str] = []
        self.is_grayscale, self.fraction_done, self.comparison = False, 0.0, Comparison()
        self._files, self._name, self._config = files, name, config or AdaptationConfig()

    @property
    def best_model(self) -> ModelBundle:
        return self.adapted_model if self.comparison.is_better else self.starting_model

    def _read_fields(self, rng: np.random.Generator) -> Iterator[Progress]:
        """Read corrected files first, then controls, then the others at random, up to the limits."""
        shuffled = [self._files[index] for index in rng.permutation(len(self._files)).tolist()]
        files = sorted(shuffled, key=lambda file: (not file.corrections, not file.is_control))[:_MAX_FILE_COUNT]
        preparer, max_side = FieldPreparer(self.starting_model), math.sqrt(_MAX_PIXEL_COUNT / max(len(files), 8))
        pixel_count = 0
        for done, file in enumerate(files, 1):
            slide_paths = [other.path for other in self._files if other.path.parent == file.path.parent]
            for item in read_lab_fields(preparer, file, slide_paths, max_side):
                if isinstance(item, str):
                    self.skipped.append(item)
                    continue
                self.fields.append(item)
                if (pixel_count := pixel_count + item.pixels[..., 0].size) > _MAX_PIXEL_COUNT:
                    return
            self.fraction_done = _READING_FRACTION * done / len(files)
            yield Progress("reading", done, len(files))

    def _select_fields(self) -> None:
        self.is_grayscale = sum(field.area_mm2 * (1 if field.is_grayscale else -1) for field in self.fields) > 0
        select_model = self.starting_model.select_model
        self.fields = [f for f in self.fields if select_model(f.is_grayscale) is select_model(self.is_grayscale)]
        if (area_mm2 := sum(field.area_mm2 for field in self.fields)) < MIN_AREA_MM2:
            message = tr(
                "That is too little to learn from: {area:.2g} mm² of assessable fields, where {minimum} mm² is the "
                "minimum (about three fields at ×1000). Twenty fields or more are better."
            )
            raise ToxoscopeError(" ".join([message.format(area=area_mm2, minimum=MIN_AREA_MM2), *self.skipped[:1]]))

    def _select_models(self) -> tuple[DetectionModel, DetectionModel]:
        """Return the starting and the adapted detection model that screen `fields`."""
        return self.starting_model.select_model(self.is_grayscale), self.adapted_model.select_model(self.is_grayscale)

    def _train_model(self, scenes: AdaptationScenes, fields: Sequence[LabField]) -> Iterator[Progress]:
        """Round 1 uses only the marked `fields`. In round 2, the improved model also labels some of the others."""
        config, (starting_model, model) = self._config, self._select_models()
        marked = [field for field in fields if field.is_marked]
        unmarked = [field for field in fields if not field.is_marked][:_MAX_PSEUDO_LABELED_FIELDS]
        mined = [mine_field(field, model) for field in marked]
        for number in (1, 2):
            mined += [mine_field(field, model) for field in unmarked if number == 2]
            create_losses = partial(_iterate_losses, model, starting_model, scenes, mined)
            options = config.training_steps // 2, config.learning_rate / number, config.seed, None
            for progress in train_network(f"round {number}", model, create_losses, *options):
                self.fraction_done += _TRAINING_FRACTION / config.training_steps
                yield progress

    def _create_check_sets(
        self, appearance: LabAppearance, fields: Sequence[LabField], held_out: Sequence[LabField]
    ) -> CheckSets:
        rng, count = np.random.default_rng([self._config.seed, 1]), self._config.check_scenes
        scenes = AdaptationScenes(rng, appearance, count, is_grayscale=self.is_grayscale)
        backgrounds = [MinedField(field.to_real_field(Annotations.from_arrays())) for field in fields]
        return CheckSets(
            [scenes.sample_styled_scene(rng, index) for index in range(len(scenes.templates))],
            [scenes.sample_general_scene(rng, index) for index in range(count // 2)],
            [scenes.sample_lab_scene(rng, backgrounds[i % len(fields)], parasites=True) for i in range(count // 2)],
            fields,
            held_out,
        )

    def run_stages(self) -> Iterator[Progress]:
        """Yield the progress. Afterwards `adapted_model` is trained, and `comparison` is complete."""
        config, rng = self._config, np.random.default_rng(self._config.seed)
        yield from self._read_fields(rng)
        self._select_fields()
        controls = [field for field in self.fields if field.is_control]
        corrected = [field for field in self.fields if field.is_marked and not field.is_control]
        held_out = [*controls[1::_HOLD_OUT_INTERVAL], *corrected[1::_HOLD_OUT_INTERVAL]]
        fields = [field for field in self.fields if field not in held_out]
        images = [field.crop_center(_APPEARANCE_SIDE) for field in fields[:_MAX_APPEARANCE_FIELDS]]
        appearance = LabAppearance.measure_images(images)
        scenes = AdaptationScenes(rng, appearance, config.rendered_scenes, is_grayscale=self.is_grayscale)
        yield from self._train_model(scenes, fields)

        yield Progress("checking", 0, 1)
        self.comparison = compare_models(*self._select_models(), self._create_check_sets(appearance, fields, held_out))
        record = {
            "from": self.starting_model.label,
            "seed": config.seed,
            "fields": len(self.fields),
            "checks": self.comparison.format_lines(),
        }
        provenance = self.starting_model.config.provenance | {"adapted": record}
        self.adapted_model.primary.config = structs.replace(
            self.starting_model.config, name=self._name, provenance=provenance
        )
        self.fraction_done = 1.0
        yield Progress("checking", 1, 1)
