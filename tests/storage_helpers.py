import threading

from helpers import create_detections, create_noise_image, save_image, screen_with

from toxoscope.core.objects import ObjectClass
from toxoscope.storage import sources
from toxoscope.storage.repository import SlideRepository

DETECTIONS = create_detections(
    (50, 50, ObjectClass.PARASITE, 0.9), (100, 50, ObjectClass.PARASITE, 0.6), (200, 50, ObjectClass.RED_CELL, 0)
)


def write_images(directory, seed_by_name):
    return [
        save_image(directory / f"{name}.png", create_noise_image(seed)[:40, :40]) for name, seed in seed_by_name.items()
    ]


def import_and_screen(casebook, directory, seed_by_name, detections=DETECTIONS):
    write_images(directory, seed_by_name)
    slide_id = sources.import_paths(casebook, [directory])
    screen_with(casebook, detections)
    return slide_id


def get_counts(casebook, slide_id):
    return [field.count(None).parasite_count for field in casebook.iter_fields(slide_id)]


def get_first_field(casebook, slide_id):
    return next(casebook.iter_fields(slide_id))


def read_tree(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def write_until_killed(path, connection):
    """Save corrections and, on a second thread, screening results. Send the x of each correction once it is saved."""
    casebook = SlideRepository(path)
    slide_id = casebook.list_slides()[0].id

    def store_results():
        while True:
            casebook.queue.enqueue_slide(slide_id)
            for job in casebook.queue.list_jobs():
                (field,) = casebook.list_pages(slide_id, job.path)
                casebook.queue.save_results(job, field.fingerprint, [(field.result, bytes(20_000))])

    threading.Thread(target=store_results, daemon=True).start()
    while True:
        field = get_first_field(casebook, slide_id)
        x = 1000 + 50 * len(field.corrections)
        casebook.save_corrections([field.add_parasite(x, 50, None)])
        connection.send(x)
