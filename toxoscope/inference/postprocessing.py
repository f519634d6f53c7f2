"""The post-processing stage: what needs the detections of the whole field."""

import numpy as np

from toxoscope.core.objects import Detections, ObjectClass
from toxoscope.core.scores import apply_threshold
from toxoscope.inference.neighbors import add_neighbor_evidence
from toxoscope.inference.suppression import suppress_non_maxima
from toxoscope.models.config import ModelConfig

SEAM_UM = 1.0  # two tiles locate an object on their seam within this distance of each other
_SAME_PARASITE_OVERLAP = 0.55  # outlines that overlap this much are the two ends of one parasite
_EDGE_MARGIN_UM = 1.0


def drop_cut_nuclei(detections: Detections, size: tuple[int, int], um_per_px: float) -> Detections:
    """Drop the nucleated cells whose centers lie on the edge of a field of `size`, a width and a height in pixels.

    The detector puts the center of a nucleus that is mostly outside the field on its edge. Such a cell belongs to the
    neighboring field, and counting it lowers the infection rate, because most of its cytoplasm is out of view.
    """
    edge_distances = np.minimum(detections.centers, size - detections.centers).min(1) * um_per_px
    return detections[(detections.class_ids != ObjectClass.NUCLEATED_CELL) | (edge_distances >= _EDGE_MARGIN_UM)]


def postprocess_detections(detections: Detections, config: ModelConfig, um_per_px: float) -> Detections:
    """Merge duplicates among `detections`, add the evidence of neighbors, and apply the threshold of `config`."""
    detections, seam = detections[np.argsort(-detections.scores, kind="stable")], SEAM_UM / um_per_px
    small = suppress_non_maxima(detections[~detections.is_host], seam, _SAME_PARASITE_OVERLAP)
    small = add_neighbor_evidence(small, config.calibration, um_per_px)
    hosts = suppress_non_maxima(detections[detections.is_host], 2 * seam)
    return apply_threshold(Detections.concatenate([small, hosts]), config.threshold)
