from helpers import create_detections

from toxoscope.core.objects import ObjectClass
from toxoscope.inference.postprocessing import drop_cut_nuclei


def test_only_nuclei_on_the_edge_are_dropped():
    nuclei = [(x, y, ObjectClass.NUCLEATED_CELL, 0) for x, y in ((2, 200), (250, 398), (10, 200))]
    detections = create_detections(*nuclei, (1, 50, ObjectClass.PARASITE, 1), (1, 90, ObjectClass.RED_CELL, 0))
    assert drop_cut_nuclei(detections, (500, 400), 0.2).centers.tolist() == [[10, 200], [1, 50], [1, 90]]
    assert len(drop_cut_nuclei(create_detections(), (500, 400), 0.2)) == 0
