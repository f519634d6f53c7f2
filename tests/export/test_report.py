import io
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import create_detections, create_field_result, create_noise_image, save_image, screen_with
from PIL import Image
from PySide6.QtGui import QTextDocument

from toxoscope.core.counts import Counts
from toxoscope.core.objects import ObjectClass
from toxoscope.core.quality import RefusalReason
from toxoscope.core.results import FieldResult, Status
from toxoscope.core.review import Field
from toxoscope.core.slides import Lab, Slide
from toxoscope.core.totals import SlideSummary, summarize_slide
from toxoscope.export.exporter import ExportOptions, export_casebook_slides
from toxoscope.export.report import Report
from toxoscope.export.report_figures import ReportFigures
from toxoscope.export.wording import describe_result
from toxoscope.gui.pdf import print_pdf
from toxoscope.imaging.display import ImagePyramid
from toxoscope.storage import sources
from toxoscope.storage.history import EditHistory

pytestmark = pytest.mark.usefixtures("qapp")
DETECTIONS = create_detections((50, 60, ObjectClass.PARASITE, 0.9), (150, 60, ObjectClass.PARASITE, 0.6))
PYRAMID = ImagePyramid(create_noise_image())


def render(slide, fields, lab=None):
    report = Report(slide, lab or Lab())
    for field in fields:
        report.add_field(field, PYRAMID if report.needs_pixels(field) else None)
    return report.render_html(summarize_slide(slide, fields))


def extract_text(html):
    document = QTextDocument()
    document.setHtml(html)
    return " ".join(document.toPlainText().split())


def count_pages(html):
    return print_pdf(html).count(b"/Type /Page\n")


def test_report_states_what_a_lab_files():
    Image.new("RGB", (900, 100)).save(logo := io.BytesIO(), "PNG")
    slide = Slide("样本 7", specimen="CSF", stain="Giemsa", depth_um=100, dilution=1000, is_referred=True)
    blurred = FieldResult(Path("blurred.png"), status=Status.NOT_ASSESSABLE, reason=RefusalReason.OUT_OF_FOCUS)
    fields = [*[Field(create_field_result(DETECTIONS))] * 9, Field(blurred)]
    html = render(slide, fields, Lab("Laboratorio", "Calle 1", logo.getvalue()))
    expected = [
        *("Laboratorio", "Sample 样本 7", "Specimen CSF", "Stain Giemsa", "Toxoplasma tachyzoites found"),
        *("0.072 mm² examined, in 9 of 10 fields", "Other organisms", "Refer this slide", "Preliminary"),
        *("Tachyzoites 18", "To review 9", "Out of focus 1 field: blurred.png", "0.2 µm (set by user)"),
        *("Chamber depth 100 µm", "Dilution 1:1000", "Parasites per mL 2.50 × 10⁹", "Model test model"),
    ]
    assert [text for text in expected if text not in extract_text(html)] == []
    assert (html.count("<img"), count_pages(html)) == (1 + 1 + 12, 1)


def test_user_text_is_escaped_and_long_notes_continue_on_next_page():
    html = render(Slide("<img src=x>", notes="line\n" * 100 + "end"), [], Lab("</body>&amp;"))
    assert "<img" not in html
    assert extract_text(html).startswith("</body>&amp;")
    assert "line end" in extract_text(html)
    assert count_pages(html) > 1


def test_exported_report_has_lab_signature_and_reopening(casebook, tmp_path):
    slide_id = sources.import_paths(casebook, [save_image(tmp_path / "f.png", create_noise_image())])
    screen_with(casebook, DETECTIONS[:0])
    casebook.settings.save_lab(Lab("Parasitology"))
    history, pages = EditHistory(casebook), []
    history.sign_off(slide_id, "the first tester")
    history.reopen_slide(slide_id)
    history.sign_off(slide_id, "the tester")
    options = ExportOptions(print_pdf=lambda html: pages.append(extract_text(html)) or b"")
    list(export_casebook_slides(casebook, casebook.list_slides(), tmp_path / "out", options))
    expected = ["Parasitology", "No Toxoplasma tachyzoites found", "Signed off by the tester", "Reopened 2"]
    assert [text for text in [*expected, "Preliminary"] if text in pages[0]] == expected


def test_figures_keep_best_findings_and_skip_other_images():
    figures = ReportFigures(None)
    for index, score in enumerate([0.85, 0.99, 0.81]):
        detections = replace(DETECTIONS[np.zeros(12, int)], scores=np.full(12, score, np.float32))
        field = Field(create_field_result(detections, Path(f"{index}.png")))
        assert figures.needs_pixels(field) == (index < 2)
        figures.add_field(field, PYRAMID)
    assert {figures.overview.field_name, *(crop.field_name for crop in figures.crops)} == {"1.png"}


def test_model_from_boxes_is_not_said_to_find_toxoplasma():
    assert (
        describe_result(SlideSummary(Counts(confident_count=1, category_counts=Counter(ring=1)))) == "Parasites found"
    )


def test_confirmed_faint_object_ranks_below_clear_one_and_above_unreviewed_one():
    figures = ReportFigures(None)
    figures.add_field(Field(create_field_result(DETECTIONS)).add_parasite(300, 300, None), PYRAMID)
    assert [crop.caption for crop in figures.crops] == ["score 0.90", "confirmed", "to review"]
