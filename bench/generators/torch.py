"""A trace in the shape of PyTorch's, of training on one GPU. Scale 1 is 500 MB."""

import random
from pathlib import Path

HOST, GPU, STREAM = 4100, 0, 7
PASSES = {"forward": HOST, "backward": HOST + 77}
CALLS = {"linear": "addmm", "matmul": "bmm", "layer_norm": "native_layer_norm", "softmax": "_softmax",
         "conv2d": "cudnn_convolution", "contiguous": "copy_"}
CALLS_IN_PASS = 400


def micros(nanoseconds: int) -> str:
    return f"{nanoseconds // 1000}.{nanoseconds % 1000:03}"


def span(category: str, name: str, place: tuple[int, int], start: int, end: int, args: str = "") -> str:
    return (f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", "pid": {place[0]}, '
            f'"tid": {place[1]},\n    "ts": {micros(start)}, "dur": {micros(end - start)},\n'
            f'    "args": {{\n      {args}\n    }}\n  }},\n')


def arrow(phase: str, number: int, place: tuple[int, int], time: int) -> str:
    return (f'  {{\n    "ph": "{phase}", "id": {number}, "pid": {place[0]}, "tid": {place[1]}, '
            f'"ts": {micros(time)},\n    "cat": "ac2g", "name": "ac2g"\n  }},\n')


class Training:
    def __init__(self) -> None:
        self.rng = random.Random(1)
        self.now = self.gpu_free = 7_000_000_000_000_000
        self.calls = 0
        self.operators: list[str] = []
        self.launches: list[str] = []

    def call(self, place: tuple[int, int]) -> None:
        self.calls += 1
        outer, size = self.rng.choice(list(CALLS)), 64 << self.rng.randrange(6)
        start = self.now + self.rng.randrange(500, 4000)
        launch = start + self.rng.randrange(6000, 16_000)
        self.now = launch + self.rng.randrange(9000, 15_000)
        begun = max(self.gpu_free, launch) + 7000
        self.gpu_free = begun + size * self.rng.randrange(10, 60)
        shapes = (f'"External id": {self.calls}, "Input type": ["float", "float"], '
                  f'"Input Dims": [[32, {size}], [{size}, {size}]]')
        link = f'"correlation": {self.calls}'
        kernel = f"void at::native::{CALLS[outer]}_kernel<float, {size}>(float const*, float*, int)"
        for name, inset in (outer, 0), (CALLS[outer], 1000):
            end = self.now - inset
            self.operators.append(span("cpu_op", f"aten::{name}", place, start + inset, end, shapes))
        self.launches += [span("cuda_runtime", "cudaLaunchKernel", place, launch, launch + 5000, link),
                          arrow("s", self.calls, place, launch),
                          span("kernel", kernel, (GPU, STREAM), begun, self.gpu_free,
                               f'"device": {GPU}, "stream": {STREAM}, {link}, "grid": [{size}, 1, 1]'),
                          arrow("f", self.calls, (GPU, STREAM), begun)]

    def step(self, number: int) -> str:
        """Its operators come first and its launches after them, so time goes back in every step."""
        self.operators, self.launches = [], []
        start = self.now
        for name, thread in PASSES.items():
            begun = self.now
            for _ in range(CALLS_IN_PASS):
                self.call((HOST, thread))
            self.operators.append(span("user_annotation", name, (HOST, thread), begun, self.now))
        self.now = max(self.now, self.gpu_free) + 20_000
        whole = span("user_annotation", f"ProfilerStep#{number}", (HOST, HOST), start, self.now)
        return "".join([whole, *self.operators, *self.launches])


def generate(path: Path, scale: float) -> None:
    training = Training()
    with path.open("w") as out:
        size = out.write('{\n  "schemaVersion": 1,\n  "traceEvents": [\n')
        steps = 0
        while size < 500e6 * scale:
            steps += 1
            size += out.write(training.step(steps))
        out.write(f'  {{"name": "process_name", "ph": "M", "pid": {HOST}, "args": {{"name": "python"}}}}')
        out.write("\n]}\n")
