import numpy as np
from helpers import create_detections, create_field_result

from toxoscope.assays.edits import reassign_vacuoles
from toxoscope.core.objects import ObjectClass
from toxoscope.core.review import Field
from toxoscope.visualization.overlay import DEFAULT_LAYERS, draw_outlines


def test_overlay_links_a_vacuole_to_its_host():
    nuclei = [(x, 200, ObjectClass.NUCLEATED_CELL, 0) for x in (100, 450)]
    field = Field(create_field_result(create_detections(*nuclei, (250, 200, ObjectClass.PARASITE, 1, True))))

    def find_drawn_sides(field):
        image = np.zeros((400, 500, 3), np.uint8)
        draw_outlines(image, field, None, np.zeros(2), 1, DEFAULT_LAYERS)
        return [bool(image[190:210, x].any()) for x in (160, 380)]

    assert find_drawn_sides(field) == [True, False]
    assert find_drawn_sides(reassign_vacuoles(field, np.array([2]), 1)) == [False, True]
