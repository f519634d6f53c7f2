"""The output of `screen` and `export`."""

import sys
import threading
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable

from tqdm import tqdm

from toxoscope.core.results import Status
from toxoscope.core.review import Field
from toxoscope.export.csv_writer import Dialect
from toxoscope.export.exporter import ExportOptions

tqdm.set_lock(threading.RLock())  # Its default lock spans processes, and starts a helper process.


def get_export_options(args: Namespace) -> ExportOptions:
    """Convert the output flags of `args`."""
    print_pdf = None
    if args.report:
        from toxoscope.gui import pdf  # Imports Qt.

        print_pdf = pdf.print_pdf
    decimal = "," if args.semicolons and not args.decimal_points else "."
    return ExportOptions(
        Dialect(";" if args.semicolons else ",", decimal),
        overlays=args.overlays,
        geojson=args.geojson,
        print_pdf=print_pdf,
        boxes=args.boxes,
        rois=args.rois,
        masks=args.masks,
        plots=args.plots,
        omits_objects=args.no_objects,
    )


def run_export(exported_fields: Iterable[tuple[Field, str]], args: Namespace) -> Counter[Status]:
    """Consume the exporter's iterator, print its messages and a summary, and count the fields by status."""
    statuses: Counter[Status] = Counter()
    for field, warning in exported_fields:
        result = field.result
        statuses[result.status] += 1
        if result.message:
            prefix = "" if result.status is Status.ERROR else f"{result.name}: "  # An error names its file.
            tqdm.write(prefix + result.message, sys.stderr)
        if warning:
            tqdm.write(warning, sys.stderr)
    tqdm.write(f"{statuses[Status.OK]:,} of {statuses.total():,} fields assessed. The results are in {args.out}.")
    return statuses
