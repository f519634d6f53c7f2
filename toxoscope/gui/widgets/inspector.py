"""The selected object: its class, its size, what made its score and, on request, the FCGAN's view of it."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from typing import TYPE_CHECKING

import cv2
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QLabel, QVBoxLayout, QWidget

from toxoscope.core.objects import HOST_CLASSES, ObjectClass
from toxoscope.core.review import Field
from toxoscope.core.translation import tr
from toxoscope.gui.controllers.screening import ScreeningController
from toxoscope.gui.state.app_state import AppState
from toxoscope.gui.state.picture_cache import PictureCache
from toxoscope.gui.state.wording import describe_object
from toxoscope.gui.widgets.common import create_label, set_properties
from toxoscope.gui.widgets.images import convert_to_pixmap
from toxoscope.gui.worker import Worker
from toxoscope.imaging.illumination import NormalizedImage

if TYPE_CHECKING:
    from toxoscope.inference.saliency import Explanation
    from toxoscope.inference.score_inputs import ScoreInputs

_PICTURE_SIZE = QSize(126, 84)


class InspectorCard(QFrame):
    def __init__(self, state: AppState, screening: ScreeningController, pictures: PictureCache) -> None:
        super().__init__()
        self.setObjectName("card")
        self._state, self._screening, self._pictures = state, screening, pictures
        self.title, self.note = create_label(style="heading", wrap=True), create_label(style="muted", wrap=True)
        self.evidence = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.details_toggle = set_properties(QCheckBox(tr("Details")), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.memberships, self._details = create_label(style="small", wrap=True), QWidget()
        captions = (tr("Crop"), tr("FCGAN translation"), tr("First layer"), tr("Occlusion"))
        self.images = [
            set_properties(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), accessibleName=text) for text in captions
        ]
        self.images[3].setToolTip(tr("Red parts support the most likely class, and blue parts count against it."))
        grid = QGridLayout(self._details)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for index, (image, caption) in enumerate(zip(self.images, captions, strict=True)):
            image.setFixedSize(_PICTURE_SIZE)
            grid.addWidget(image, index // 2 * 2, index % 2)
            grid.addWidget(create_label(caption, "small"), index // 2 * 2 + 1, index % 2)
        grid.addWidget(self.memberships, 4, 0, 1, 2)
        layout = QVBoxLayout(self)
        layout.setSpacing(3)
        for widget in (self.title, self.note, self.evidence, self.details_toggle, self._details):
            layout.addWidget(widget)
        self._worker = Worker(self)
        self._worker.yielded.connect(lambda show_result: show_result())
        self._worker.failed.connect(self.note.setText)
        self.details_toggle.toggled.connect(self._inspect_selection)
        state.selection_changed.connect(self._inspect_selection)
        state.counts_changed.connect(self._update_title)
        self._inspect_selection()

    def _update_title(self) -> None:
        if not (selection := self._state.selection):
            self.title.setText(tr("No object selected"))
            self.note.setText(tr("Click an object, or a tile of the gallery, to see what made its score."))
            return
        field, row = self._state.fields[selection.field_id], selection.row
        sides_um = cv2.minAreaRect(field.objects[row : row + 1].outlines[0] * field.result.um_per_px)[1]
        caption = describe_object(field, row, self._state.user_threshold)
        self.title.setText(" · ".join(filter(None, (caption.title, caption.detail))))
        self.note.setText(f"{max(sides_um):.1f} × {min(sides_um):.1f} µm · {field.result.name}")

    def _inspect_selection(self) -> None:
        self._update_title()
        self._worker.cancel()
        selection, shows_details = self._state.selection, self.details_toggle.isChecked()
        for label in (self.evidence, self.memberships, *self.images):
            label.clear()
        self.evidence.setVisible(selection is not None)
        self.details_toggle.setVisible(selection is not None)
        self._details.setVisible(selection is not None and shows_details)
        if selection:
            self._worker.start(
                partial(self._explain, self._state.fields[selection.field_id], selection.row, shows_details)
            )

    def _explain(self, field: Field, row: int, includes_details: bool) -> Iterator[Callable[[], None]]:
        """Run the networks on the object, and yield callbacks that show the results."""
        if not (pipeline := self._screening.pipeline):
            return
        result = field.result
        is_detected = row < len(result.objects)
        has_score = is_detected and not result.objects.is_host[row]
        is_explainable = has_score and result.model == pipeline.model.label
        if has_score and not is_explainable:
            yield partial(
                self.evidence.setText, escape(tr("Scored by another model: {name}").format(name=result.model))
            )
        if not is_explainable and not includes_details:
            return
        objects = (result.objects if is_detected else field.objects)[row : row + 1]
        pixels, origin = self._pictures.load(field).read_surroundings(objects.centers[0])
        image = NormalizedImage.from_pixels(pixels)
        model = pipeline.model.select_model(image.grayscale)
        if is_explainable:
            from toxoscope.inference.score_inputs import compute_score_inputs

            if inputs := compute_score_inputs(model, image, origin, result, row):
                yield partial(self._show_evidence, float(objects.scores[0]), inputs)
        if includes_details:
            from toxoscope.inference.saliency import explain_crop, extract_object_crops  # imports torch

            (crop,) = extract_object_crops(model, image, result.um_per_px, objects.transform_coordinates(-origin))
            yield partial(self._show_details, explain_crop(model, crop))

    def _show_evidence(self, score: float, inputs: ScoreInputs) -> None:
        values = {tr("Detector"): f"{inputs.detector_confidence:.2f}", tr("FCGAN"): f"{inputs.membership:.2f}"}
        counts = {tr("Tachyzoites nearby"): inputs.neighbor_count, tr("Other objects nearby"): inputs.clutter_count}
        values |= {name: str(count) for name, count in counts.items() if count is not None}
        if inputs.field_support is not None:
            values[tr("Support from the field")] = f"{inputs.field_support:.2f}"
        rows = "".join(f'<tr><td>{name}</td><td align="right">{value}</td></tr>' for name, value in values.items())
        heading = tr("The model’s score of {score:.2f} combines:").format(score=score)
        self.evidence.setText(f'{heading}<table width="100%" cellpadding="1">{rows}</table>')

    def _show_details(self, explanation: Explanation) -> None:
        for image, pixels in zip(self.images, explanation.images, strict=True):
            image.setPixmap(convert_to_pixmap(pixels, _PICTURE_SIZE, self.devicePixelRatioF()))
        memberships = explanation.memberships
        text = tr(
            "FCGAN memberships, one input to the score: tachyzoite {parasite:.2f}, host {host:.2f}, other {other:.2f}"
        )
        self.memberships.setText(
            text.format(
                parasite=memberships[ObjectClass.PARASITE],
                host=memberships[list(HOST_CLASSES)].sum(),
                other=memberships[ObjectClass.OTHER],
            )
        )
