"""The layout for an open slide: its fields on the left, three tabs in the middle, and its totals on the right."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QSplitter, QTabWidget, QWidget

from toxoscope.core.objects import ObjectClass
from toxoscope.core.translation import tr
from toxoscope.gui.controllers.actions import Actions, format_shortcut
from toxoscope.gui.controllers.screening import ScreeningController
from toxoscope.gui.state.app_state import AppState, ObjectRef
from toxoscope.gui.state.gallery_filters import GalleryFilter, list_objects
from toxoscope.gui.state.picture_cache import PictureCache
from toxoscope.gui.state.wording import format_time
from toxoscope.gui.widgets.common import (
    Banner,
    create_action_button,
    create_button,
    create_column,
    create_label,
    create_row,
    set_properties,
)
from toxoscope.gui.widgets.explore import ExplorePage
from toxoscope.gui.widgets.field_list import FieldList
from toxoscope.gui.widgets.field_page import FieldPage
from toxoscope.gui.widgets.gallery_page import GalleryPage
from toxoscope.gui.widgets.inspector import InspectorCard
from toxoscope.gui.widgets.sensitivity import SensitivityCard
from toxoscope.gui.widgets.summary import SummaryCard
from toxoscope.gui.widgets.viewer_tools import SelectTool

_SIDEBAR_WIDTH = 320


class Workspace(QSplitter):
    def __init__(self, state: AppState, actions: Actions, screening: ScreeningController) -> None:
        super().__init__(childrenCollapsible=False)
        self._state, pictures = state, PictureCache()
        self.field_list = FieldList(state)
        self.field_page, self.gallery_page = FieldPage(state, actions, pictures), GalleryPage(state, actions, pictures)
        self.explore_page = ExplorePage(state, screening, pictures)
        self.viewer, self.gallery = self.field_page.viewer, self.gallery_page.gallery
        self.summary, self.sensitivity = SummaryCard(state, actions, screening), SensitivityCard(state)
        self.inspector = InspectorCard(state, screening, pictures)
        self.tabs = set_properties(QTabWidget(), accessibleName=tr("View of the slide"))
        self.tabs.tabBar().setAccessibleName(tr("View of the slide"))
        self.tabs.addTab(self.field_page, tr("Field"))
        self.tabs.addTab(self.gallery_page, tr("Gallery"))
        self.tabs.addTab(self.explore_page, tr("Explore"))
        self.tabs.setCornerWidget(self.gallery_page.options)
        self.gallery_page.options.hide()
        self.lock_banner = Banner(create_button(actions.reopen.text(), actions.reopen.trigger))
        self.class_buttons = create_row(*map(_create_class_button, actions.classify.values()))
        self._sample_id = create_label(style="verdict")
        self._sample_id.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        sidebar = set_properties(
            QScrollArea(widgetResizable=True), frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        sidebar.setWidget(create_column(self.summary, self.inspector, self.sensitivity, None, margin=6))
        sidebar.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        sidebar.setFixedWidth(_SIDEBAR_WIDTH)
        next_button = create_action_button(actions.show_next_finding, Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.addWidget(create_column(create_row((self._sample_id, 1), next_button), self.field_list, margin=6))
        self.addWidget(create_row((create_column((self.tabs, 1), self.class_buttons, self.lock_banner), 1), sidebar))
        self.setStretchFactor(1, 1)
        self.setSizes([300, 1000])

        self.field_list.addActions([actions.move_fields, actions.remove_fields])
        for view in (self.viewer, self.gallery, self.explore_page.plot, self.field_list):
            view.addAction(actions.classify[None])
        for object_class, action in actions.classify.items():
            action.triggered.connect(partial(self.classify_selection, object_class))
        actions.toggle_gallery.triggered.connect(self.toggle_gallery)
        actions.review_sample.triggered.connect(lambda: self.show_gallery(GalleryFilter.SAMPLE))
        actions.show_next_field.triggered.connect(lambda: self._step_field(1))
        actions.show_previous_field.triggered.connect(lambda: self._step_field(-1))
        actions.show_next_finding.triggered.connect(self.show_next_finding)
        actions.show_references.triggered.connect(lambda: self.tabs.setCurrentWidget(self.gallery_page))
        actions.show_levels.triggered.connect(self.show_field_page)
        self.field_page.tool_activated.connect(self.show_field_page)
        self.field_list.clicked.connect(lambda: self.tabs.setCurrentWidget(self.field_page))
        self.field_list.activated.connect(self.show_field_page)
        self.tabs.currentChanged.connect(self._handle_tab_change)
        self.explore_page.objects_enclosed.connect(self._show_map_selection)
        self.gallery.tile_activated.connect(self.toggle_gallery)
        state.slide_changed.connect(self._update_slide_labels)
        state.slide_loaded.connect(self._show_evidence)

    @property
    def is_in_gallery(self) -> bool:
        return self.tabs.currentWidget() is self.gallery_page

    def show_field_page(self) -> None:
        self.tabs.setCurrentWidget(self.field_page)
        self.viewer.setFocus()

    def show_gallery(self, gallery_filter: GalleryFilter) -> None:
        """Show the gallery with the cursor on its first tile that is not reviewed."""
        self.gallery_page.set_filter(gallery_filter)
        self.tabs.setCurrentWidget(self.gallery_page)
        self.gallery.setFocus()
        fields, objects = self._state.fields, self.gallery.model.objects
        unreviewed_indices = (index for index, (key, row) in enumerate(objects) if not fields[key].is_reviewed[row])
        self.gallery.move_cursor(next(unreviewed_indices, 0) if self._state.is_editable else 0)

    def toggle_gallery(self) -> None:
        """Go from a tile to its position in the field, or back."""
        self.tabs.setCurrentWidget(self.field_page if self.is_in_gallery else self.gallery_page)
        if not self.is_in_gallery and (selection := self._state.selection):
            self._state.show_field(selection.field_id)
            self.viewer.zoom_to_selection()

    def follow_field(self, field_id: int) -> None:
        """Show a newly screened field, unless the user is reviewing an object or using a tool."""
        is_idle = self._state.selection is None and isinstance(self.viewer.tool, SelectTool)
        if is_idle and self.tabs.currentWidget() is self.field_page:
            self._state.show_field(field_id)

    def show_next_finding(self) -> None:
        """Go to the next field with a tachyzoite or an object to review, wrapping around, and select its strongest."""
        state, fields = self._state, list(self._state.fields.values())
        start = fields.index(state.current_field) + 1 if state.current_field else 0
        for field in fields[start:] + fields[:start]:
            counts = field.count(state.user_threshold)
            if counts.confident_count or counts.uncertain_count:
                self.show_field_page()
                state.show_field(field.id)
                findings = list_objects([field], GalleryFilter.FINDINGS, field.get_threshold(state.user_threshold))
                state.select(ObjectRef(*findings[0].tolist()))
                return
        state.message_posted.emit(tr("No field of this slide has findings."))

    def classify_selection(self, object_class: ObjectClass | None, _: bool = False) -> None:
        """Classify what is selected, if it is visible in the current tab."""
        selection = self._state.selection
        if self.is_in_gallery:
            self.gallery.classify_selection(object_class)
        elif selection and (selection.field_id == self._state.current_field_id or self.explore_page.isVisible()):
            self._state.classify_objects(np.array([selection]), object_class)
        else:
            self._state.message_posted.emit(tr("Select an object first."))

    def _handle_tab_change(self) -> None:
        self.gallery_page.options.setVisible(self.is_in_gallery)
        self.tabs.currentWidget().setFocus()

    def _step_field(self, offset: int) -> None:
        self.tabs.setCurrentWidget(self.field_page)
        self.field_list.move_by(offset)

    def _show_evidence(self) -> None:
        """Open a slide on its strongest findings, or on its first field if it has none."""
        counts = self._state.summary.counts
        if counts.confident_count or counts.uncertain_count:
            self.show_gallery(GalleryFilter.FINDINGS)
            if selection := self._state.selection:
                self._state.show_field(selection.field_id)
        else:
            self.gallery_page.set_filter(GalleryFilter.FINDINGS)
            self.show_field_page()

    def _show_map_selection(self, objects: np.ndarray) -> None:
        self.tabs.setCurrentWidget(self.gallery_page)
        self.gallery_page.show_map_selection(objects)

    def _update_slide_labels(self) -> None:
        if slide := self._state.slide:
            self._sample_id.setText(slide.sample_id)
            text = tr("Signed off by {name}, {time}. The slide is locked.")
            self.lock_banner.set_text(
                slide.signed_by and text.format(name=slide.signed_by, time=format_time(slide.signed_at))
            )
            self.class_buttons.setVisible(not slide.is_signed_off)


def _create_class_button(action: QAction) -> QWidget:
    button = create_button(f"{action.text()}  ({format_shortcut(action)})", action.trigger)
    button.setMinimumWidth(50)
    return button
