from helpers import create_detections, create_field_result

from toxoscope.core.objects import ObjectClass
from toxoscope.core.review import Field
from toxoscope.core.slides import Slide
from toxoscope.export.boxes import convert_to_boxes
from toxoscope.io.class_names import DIFFICULT


def test_excluded_parasite_is_not_labeled_as_other():
    field = Field(
        create_field_result(
            create_detections((50, 50, ObjectClass.PARASITE, 0.9), (400, 50, ObjectClass.PARASITE, 0.9))
        )
    )
    labeled = convert_to_boxes(Slide("S1", signed_by="the tester"), field.exclude_region([(0, 0), (200, 0), (0, 200)]))
    assert labeled.names == [DIFFICULT, "parasite"]
