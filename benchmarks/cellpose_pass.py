"""Print the duration of Cellpose 3's network pass on an image, as JSON: seconds by setting. Run by speed.py.

python cellpose_pass.py IMAGE DIAMETER_PX [SETTING]
"""

import json
import sys
import time

import cv2
import numpy as np
from cellpose import core
from cellpose.resnet_torch import CPnet

TRAINING_DIAMETER_PX = 30
WARM_UP_SIDE = 560  # nine tiles; after only one, the next pass is still a fifth slower than later ones
SETTINGS = {
    f"MKL-DNN {'on' if use_mkldnn else 'off'}, batch {batch_size}": (use_mkldnn, batch_size)
    for use_mkldnn in (False, True)
    for batch_size in (1, 8)
}


def measure_pass(image, diameter_px, use_mkldnn, batch_size):
    network = CPnet([2, 32, 64, 128, 256], 3, sz=3, mkldnn=use_mkldnn).eval()  # the weights do not affect the time
    core.run_net(network, image[:, :WARM_UP_SIDE, :WARM_UP_SIDE], batch_size=batch_size)
    start_time = time.perf_counter()
    core.run_net(network, image, batch_size=batch_size, rsz=TRAINING_DIAMETER_PX / diameter_px)
    return time.perf_counter() - start_time


if __name__ == "__main__":
    path, diameter, *names = sys.argv[1:]
    gray = cv2.imread(path, cv2.IMREAD_GRAYSCALE).astype(np.float32) / 255
    image = np.stack([gray, 0 * gray], -1)[None]
    print(json.dumps({name: measure_pass(image, float(diameter), *SETTINGS[name]) for name in names or SETTINGS}))
