"""Build resources/bundled.toxo, in two steps so that the second can run on a machine without the data or a network.

python scripts/build_model.py pack DATA/train corpus.npz
python scripts/build_model.py train corpus.npz bundled.toxo

On a CPU, train each stage in a process of its own with --only, and join the results with `combine`.
After copying the result to resources/, run scripts/convert_bundled_model.py.

`pack` checks the data against scripts/training-data.sha256, or rewrites that with --update-hashes.
"""

import argparse
import hashlib
import json
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from itertools import batched
from pathlib import Path

import cv2
import numpy as np
from msgspec import structs

from toxoscope.core.objects import Annotations, ObjectClass
from toxoscope.core.quality import Modality
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.imaging.resampling import shrink_to_fit
from toxoscope.inference.devices import select_device
from toxoscope.io.images import read_field_images
from toxoscope.models.bundle import ModelBundle
from toxoscope.models.config import PX_PER_UM
from toxoscope.models.serialization import load_model
from toxoscope.training.model_training import (
    TrainingConfig,
    TrainingData,
    calibrate_model,
    copy_weights,
    create_untrained_model,
    save_named_model,
    train_model,
)
from toxoscope.training.real_fields import BACKGROUND_LEVEL, RealField
from toxoscope.training.trainer import scale_steps

HASHES_PATH = Path(__file__).with_name("training-data.sha256")
DIRECTORIES = ("specimens", "chula", "txl_pbc", "bacteria", "bananas", "banana_bunches")
HELD_OUT_SOURCES = (
    "bccd_blood", "cheetah_mesc", "exact_bal", "isl_neurons", "pa_csf_metastasis_pap", "pa_glioma_squash_he",
    "pa_placenta_he", "pig_blood", "txl_pbc_held_out", "usiigaci_t98g", "wsispdr_phase",
)  # fmt: skip
TXL_CLASSES = (ObjectClass.NUCLEATED_CELL, ObjectClass.RED_CELL, ObjectClass.OTHER)
TXL_HELD_OUT_INTERVAL = 7
MOSAIC_SIDE = 3
PARTS = ("primary", "gray", "quality_net")  # of a ModelBundle
CALIBRATION_SCENE_COUNT = 2400  # at any --effort; with 800, the coefficients differ widely between seeds


def read_pixels(path):
    return next(read_field_images(path)).pixels


def read_field(path, um_per_px, modality, source):
    return RealField.from_image(NormalizedImage.from_pixels(read_pixels(path)), um_per_px, modality, source)


def get_modality(entry):
    """The manifest names the stain. The sections are the H&E fields, and the other stains of the pathology atlas."""
    if entry["modality"] in ("phase", "brightfield"):
        return Modality.UNSTAINED
    is_section = entry["modality"] == "he" or entry["source"].startswith(("pa_", "skimage"))
    is_smear = any(word in entry["specimen"] for word in ("smear", "cytospin"))
    return Modality.TISSUE_SECTION if is_section and not is_smear else Modality.STAINED


def get_txl_um_per_px(width):
    return {575: 0.06, 640: 0.08}.get(width, 0.1)


def split_txl_paths(directory):
    """Return the paths of the TXL-PBC fields to train on, and of those that are held out."""
    paths = sorted(directory.glob("txl_pbc/*.jpg"))
    held_out = paths[::TXL_HELD_OUT_INTERVAL]
    return [path for path in paths if path not in held_out], held_out


def read_txl_annotations(path, width, height):
    table = np.array(path.with_suffix(".txt").read_text().split(), float).reshape(-1, 5)
    centers, sizes = table[:, 1:3] * (width, height), table[:, 3:] * (width, height)
    boxes = np.hstack([centers - sizes / 2, centers + sizes / 2])
    return Annotations.from_boxes(boxes, np.take(TXL_CLASSES, table[:, 0].astype(int)))


def create_txl_mosaics(paths, source):
    """These fields are smaller than a training scene, so those of one size are tiled."""
    by_shape = {}
    for path in paths:
        pixels = read_pixels(path)
        field = RealField.from_image(
            NormalizedImage.from_pixels(pixels), get_txl_um_per_px(pixels.shape[1]), Modality.STAINED
        )
        by_shape.setdefault(field.pixels.shape, []).append(
            (field.pixels, read_txl_annotations(path, *field.pixels.shape[1::-1]))
        )
    for (height, width, _), tiles in by_shape.items():
        for group in batched(tiles, MOSAIC_SIDE**2, strict=False):
            mosaic, parts = np.full((MOSAIC_SIDE * height, MOSAIC_SIDE * width, 3), BACKGROUND_LEVEL, np.uint8), []
            for index, (pixels, annotations) in enumerate(group):
                top, left = np.multiply(divmod(index, MOSAIC_SIDE), (height, width))
                mosaic[top : top + height, left : left + width] = pixels
                parts.append(annotations.transform_coordinates((left, top)))
            yield RealField(mosaic, PX_PER_UM, Modality.STAINED, source, True, Annotations.concatenate(parts))


def read_fields(directory):
    for entry in json.loads((directory / "specimens" / "manifest.json").read_bytes()):
        field = read_field(
            directory / "specimens" / entry["file"], entry["um_per_px"], get_modality(entry), entry["source"]
        )
        yield replace(field, is_scale_reliable="red cell" in entry["um_per_px_method"] and "film" in entry["specimen"])
    for path in sorted(directory.glob("chula/*.jpg"))[::3]:
        yield replace(read_field(path, 0.2, Modality.STAINED, "chula"), is_scale_reliable=True)
    for path in sorted(directory.glob("bacteria/*")):
        yield read_field(path, 0.12, Modality.UNSTAINED, "bacteria")
    for paths, source in zip(split_txl_paths(directory), ("txl_pbc", "txl_pbc_held_out"), strict=True):
        yield from create_txl_mosaics(paths, source)


def compute_hashes(directory):
    """Return one line for each source: the SHA-256 of the names and contents of its files."""
    lines = []
    for source in sorted({path.parent for name in DIRECTORIES for path in (directory / name).rglob("*.*")}):
        digest = hashlib.sha256()
        for path in sorted(path for path in source.iterdir() if path.is_file()):
            digest.update(path.name.encode() + path.read_bytes())
        lines.append(f"{digest.hexdigest()}  {source.relative_to(directory).as_posix()}\n")
    return "".join(lines)


def pack_corpus(args):
    hashes = compute_hashes(args.data)
    if args.update_hashes:
        HASHES_PATH.write_text(hashes)
    if changed := set(hashes.splitlines()) ^ set(HASHES_PATH.read_text().splitlines()):
        sys.exit(f"The data differs from {HASHES_PATH.name}: {sorted({line.split()[1] for line in changed})}")

    def encode_jpeg(pixels):
        options = cv2.IMWRITE_JPEG_QUALITY, 92, cv2.IMWRITE_JPEG_OPTIMIZE, 1
        return cv2.imencode(".jpg", pixels[..., ::-1], options)[1]

    arrays, records = {}, []
    for index, field in enumerate(read_fields(args.data)):
        arrays[f"field/{index}"] = encode_jpeg(field.pixels)
        annotations = [getattr(field.annotations, name).round(2).tolist() for name in ("centers", "rays", "class_ids")]
        records.append([field.px_per_um, field.modality, field.source, field.is_scale_reliable, annotations])
    for name, step in (("bananas", 3), ("banana_bunches", 1)):
        for index, path in enumerate(sorted((args.data / name).rglob("*.jpg"))[::step]):
            arrays[f"{name}/{index}"] = encode_jpeg(shrink_to_fit(read_pixels(path), 400))
    np.savez_compressed(args.corpus, records=json.dumps(records), **arrays)


def load_corpus(path):
    """Return the TrainingData in the file that `pack_corpus` wrote."""
    with np.load(path) as arrays:

        def load_group(prefix):
            return {name.partition("/")[2]: arrays[name] for name in arrays if name.startswith(f"{prefix}/")}

        images, bananas, photographs = (
            [cv2.imdecode(data, cv2.IMREAD_COLOR_RGB) for data in load_group(prefix).values()]
            for prefix in ("field", "bananas", "banana_bunches")
        )
        fields = [
            RealField(pixels, px_per_um, Modality(modality), source, is_reliable, Annotations.from_arrays(*annotations))
            for pixels, (px_per_um, modality, source, is_reliable, annotations) in zip(
                images, json.loads(str(arrays["records"])), strict=True
            )
        ]
    training, held_out = ([f for f in fields if (f.source in HELD_OUT_SOURCES) == flag] for flag in (False, True))
    return TrainingData(training, held_out, bananas, photographs)


def average_networks(networks):
    """Return the first of `networks` with the mean weights of all, which must descend from one trained network."""
    for tensors in zip(*(network.state_dict().values() for network in networks), strict=True):
        tensors[0].copy_(sum(tensors) / len(tensors))
    return networks[0]


def get_commit(args):
    return args.commit or subprocess.check_output(["git", "describe", "--always", "--dirty"], text=True).strip()


def print_progress(steps):
    for progress in steps:
        if progress.done % max(progress.total // 12, 1) == 0:
            losses = " ".join(f"{name} {value:.3f}" for name, value in progress.losses.items())
            print(f"{progress.stage} {progress.done}/{progress.total} {losses}", flush=True)


def train_bundled_model(args):
    device = select_device()
    config = scale_steps(TrainingConfig.for_device(device, args.seed, is_resumed=bool(args.start)), args.effort)
    config = replace(
        config,
        learning_rate=args.learning_rate or config.learning_rate,
        calibration_scenes=CALIBRATION_SCENE_COUNT,
        freezes_detector=args.freeze_detector,
    )
    start, previous = create_untrained_model(config.seed), list(map(load_model, args.start))
    if previous:
        copy_weights(average_networks([model.primary for model in previous]), start.primary)
        start.primary.config = structs.replace(start.config, name=previous[0].config.name)
        start.quality_net, start.digest = previous[0].quality_net, previous[0].digest
    if previous and device.type == "cpu":  # Two cores have no time to merge the gray networks.
        start.gray, config = average_networks([model.gray for model in previous]), replace(config, gray_factor=0.6)
        if args.reset_gray:
            start.gray = deepcopy(start.primary)
            start.gray.config = structs.replace(start.config, normalizes_contrast=True)
    provenance = {"commit": get_commit(args), "averaged": [model.label for model in previous]}
    print_progress(train_model(start, config, load_corpus(args.corpus), args.output, device, provenance, args.only))


def combine_models(args):
    if args.keep_gray and len(args.gray) > 1:
        sys.exit("--keep-gray takes one --gray model, because averaged networks need a new calibration.")
    sources = {part: list(map(load_model, getattr(args, part))) for part in PARTS}
    provenance = {part: {model.label: model.config.provenance for model in sources[part]} for part in PARTS}
    networks = (average_networks([getattr(model, part) for model in sources[part]]) for part in PARTS)
    bundle, data = ModelBundle(*networks).to_device(select_device()), load_corpus(args.corpus)
    if args.color_detector:
        donor = load_model(args.color_detector).to_device(select_device())
        bundle.primary.detector, provenance["detector"] = donor.primary.detector, donor.label
    print_progress(
        calibrate_model(bundle, data.held_out_fields, CALIBRATION_SCENE_COUNT, args.seed, skip_gray=args.keep_gray)
    )
    save_named_model(bundle, args.output, provenance | {"seed": args.seed, "commit": get_commit(args)})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    pack = commands.add_parser("pack", help="normalize and resample the training data into one file")
    pack.add_argument("data", type=Path)
    pack.add_argument("corpus", type=Path)
    pack.add_argument("--update-hashes", action="store_true")
    pack.set_defaults(run=pack_corpus)
    train = commands.add_parser("train", help="train; run it again to resume")
    train.add_argument("--effort", type=float, default=1.0, help="multiplies the number of steps")
    train.add_argument("--start", type=Path, nargs="+", default=(), help="models to average and start from")
    train.add_argument("--reset-gray", action="store_true", help="start the gray networks from the color ones")
    train.add_argument("--freeze-detector", action="store_true", help="train only the FCGAN, on the detector's errors")
    train.add_argument("--only", nargs="+", default=(), metavar="STAGE", help="leave the rest to other runs")
    train.add_argument("--learning-rate", type=float)
    train.set_defaults(run=train_bundled_model)
    combine = commands.add_parser("combine", help="join the networks of several runs, and calibrate them")
    for part, flag in zip(PARTS, ("--color", "--gray", "--quality"), strict=True):
        combine.add_argument(flag, dest=part, type=Path, nargs="+", required=True, help="several models are averaged")
    combine.add_argument("--color-detector", type=Path, help="take the color detector from this model instead")
    combine.add_argument("--keep-gray", action="store_true", help="keep the calibration of the --gray model")
    combine.set_defaults(run=combine_models)
    for command in (train, combine):
        command.add_argument("corpus", type=Path)
        command.add_argument("output", type=Path)
        command.add_argument("--seed", type=int, default=0)
        command.add_argument("--commit", help="stored in the model; default: from git")
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
