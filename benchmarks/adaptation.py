"""What adaptation gains with and without controls, and whether it harms a model that already fits.

python benchmarks/adaptation.py [--model MODEL] [--seed N] [--device DEVICE] [CASE...]

A case is one of the names below, or the directory name of a parasite-free source in data/specimens or in
data/train/specimens; the latter suit only a model that was not trained on them. `controls` stands for the three sources
in data/specimens on which the starting model has the most false alarms.
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from domains import BLOOD, DATA, DENSE
from shifted_domains import SHIFTED_DOMAINS

from toxoscope.cli.main import main
from toxoscope.core.objects import ObjectClass
from toxoscope.inference.pipeline import InferencePipeline
from toxoscope.inference.request import ScreeningRequest
from toxoscope.io.app_paths import BUNDLED_MODEL
from toxoscope.models.serialization import load_model

sys.path.insert(0, str(DATA.parent / "tools"))
sys.dont_write_bytecode = True
import score_fields

POSITIVE_SETS = (
    *(f"eval/{name}" for name in ("toxoplasma", "spiked", "unstained")),
    *(f"specimens/{name}" for name in ("toxoplasma_1000x", "neospora", "spiked_cytology", "spiked_unstained")),
)
FAMILIAR_FIELDS = {"blood": BLOOD[:50], "dense": [DENSE]}


def load_entries(set_name):
    """Return the field entries of an evaluation set, with absolute paths."""
    path = DATA / f"{set_name}.json"
    return [entry | {"file": path.parent / entry["file"]} for entry in json.loads(path.read_text())["fields"]]


def load_training_entries():
    directory = DATA / "train" / "specimens"
    return [
        entry | {"file": directory / entry["file"]} for entry in json.loads((directory / "manifest.json").read_bytes())
    ]


def group_by_source(entries):
    sources = defaultdict(list)
    for entry in entries:
        sources[entry["file"].parent.name].append(entry)
    # `adapt` takes one pixel size, so a source with several is left out.
    return {name: entries for name, entries in sources.items() if len({entry["um_per_px"] for entry in entries}) == 1}


def score_entries(model_path, entries):
    """Return the counts of parasites, true positives and false positives of a model on `entries`."""
    pipeline, total = InferencePipeline(model_path, args.device), Counter()
    requests = [ScreeningRequest(entry["file"], entry["um_per_px"], is_confirmed=True) for entry in entries]
    for entry, ((result, _), *_) in zip(entries, pipeline.screen_files(requests), strict=True):
        output = score_fields.ScreeningOutput()
        output.centers[entry["file"].name, "parasite"] = result.objects.filter_by_class(ObjectClass.PARASITE).centers
        total.update(score_fields.count_matches(entry, output))
    return total


@cache
def score_positive_sets(model_path):
    sets = {name: [entry for entry in load_entries(name) if entry.get("parasites")] for name in POSITIVE_SETS}
    return {name: score_entries(model_path, entries) for name, entries in sets.items()}


def adapt_model(case, paths, directory, *options):
    """Run `toxoscope adapt`, and return the path of its model: the starting one if that was not improved."""
    output_path, wall_start, cpu_start = directory / f"{case}.toxo", time.perf_counter(), time.process_time()
    options += ("--model", args.model, "--seed", args.seed, "--device", args.device, "--out", output_path)
    assert main(["adapt", *map(str, (*paths, *options))]) == 0
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    duration = f"{time.perf_counter() - wall_start:.0f} s, {time.process_time() - cpu_start:.0f} s of CPU time"
    is_adopted = load_model(output_path).config.name == case
    print(f"RESULT {case}: {len(paths)} files, {duration}, peak {peak_gb:.2f} GB, adopted: {is_adopted}", flush=True)
    return output_path if is_adopted else args.model


def print_recalls(case, model_path):
    for name, before in score_positive_sets(args.model).items():
        after = score_positive_sets(model_path)[name]
        counts = f"{before['true_positives']} → {after['true_positives']} of {before['parasites']}"
        print(f"RESULT {case}: found in {name} {counts}", flush=True)


def run_split_case(case, entries, directory, *, are_controls):
    """Adapt on every second one of `entries`, and count the errors on the others."""
    paths, test_entries = [entry["file"] for entry in entries[::2]], entries[1::2]
    options = ["--controls", *paths] if are_controls else []
    model_path = adapt_model(case, paths, directory, "--um-per-px", entries[0]["um_per_px"], *options)
    before, after = (score_entries(path, test_entries) for path in (args.model, model_path))
    missed = " → ".join(str(total["parasites"] - total["true_positives"]) for total in (before, after))
    false = f"{before['false_positives']} → {after['false_positives']}"
    print(
        f"RESULT {case}: {len(test_entries)} fields, missed {missed} of {before['parasites']}, false {false}",
        flush=True,
    )
    if are_controls and model_path != args.model:
        print_recalls(case, model_path)


def run_case(case, directory):
    negatives = load_entries("specimens/negative_stained") + load_entries("specimens/negative_unstained")
    if case == "controls":
        sources = group_by_source(negatives)
        counts = Counter(
            {name: score_entries(args.model, entries)["false_positives"] for name, entries in sources.items()}
        )
        print(f"RESULT false alarms of the starting model: {counts.most_common()}", flush=True)
        for name, _ in counts.most_common(3):
            run_case(name, directory)
    elif case in SHIFTED_DOMAINS:
        run_split_case(case, SHIFTED_DOMAINS[case](directory), directory, are_controls=False)
    elif case in FAMILIAR_FIELDS:
        if (model_path := adapt_model(case, FAMILIAR_FIELDS[case], directory)) != args.model:
            print_recalls(case, model_path)
    else:
        run_split_case(case, group_by_source(negatives + load_training_entries())[case], directory, are_controls=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["controls", *SHIFTED_DOMAINS, *FAMILIAR_FIELDS])
    parser.add_argument("--model", type=Path, default=BUNDLED_MODEL)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    for case_name in args.cases:
        with tempfile.TemporaryDirectory() as temporary_directory:
            run_case(case_name, Path(temporary_directory))
