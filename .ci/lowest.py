"""Print the installed dravlid's requirements and its users' extras, each pinned to its lowest version."""

from importlib.metadata import metadata, requires

from packaging.requirements import Requirement

EXTRAS = set(metadata("dravlid").get_all("Provides-Extra")) - {"benchmarks", "dev"}
# PyTorch brings gigabytes of CUDA, and ONNX Runtime has no build for Python 3.15.
LEFT_OUT = {"onnxruntime", "torch"}

for need in map(Requirement, requires("dravlid")):
    wanted = not need.marker or any(need.marker.evaluate({"extra": extra}) for extra in EXTRAS)
    if wanted and need.name not in LEFT_OUT:
        [lowest] = (bound.version for bound in need.specifier if bound.operator == ">=")
        print(f"{need.name}{sorted(need.extras) or ''}=={lowest}".replace("'", ""))
