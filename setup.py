from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="dravlid",
    version="0.2.0",
    description="Word-level language identification for code-mixed Indian social-media text",
    long_description=(Path(__file__).parent / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.14",
    packages=[*find_packages(include=["dravlid", "dravlid.*"]), "dravlid.conf"],
    package_dir={"dravlid.conf": "conf"},
    include_package_data=True,
    entry_points={
        "console_scripts": ["dravlid = dravlid.cli:main"],
        "spacy_factories": ["dravlid = dravlid.spacy_component:make_component"],
    },
    # .ci/run also tests at these lowest versions. .ci/lowest.py names the two that it leaves out.
    install_requires=[
        # Wheels of the archived fasttext module. Earlier ones start training from uninitialised memory.
        "fasttext-community>=0.11.9",
        "filelock>=4.7",
        "jinja2>=3.1.6",
        "llvmlite>=0.50",
        "msgspec>=0.23",
        "numba>=0.68.1,<0.69",  # kernels/numba_internals.py depends on its private parts
        "numpy>=2.5.5",
        "packaging>=26.4",
        "pandas>=3.1.2",
        "py4j>=0.10.9.9",
        "pyarrow>=27",
        "pydantic>=2.14.4",
        "pyspark>=4",  # a cluster sets its version, and managed ones lag
        "python-calamine>=0.12",
        "pyyaml>=6.0.5",
        "rich>=15",
        "scikit-learn>=1.10",
        "scipy>=1.18.1",
        "xlsxwriter>=3.3.8",
    ],
    extras_require={
        "benchmarks": ["matplotlib", "psutil", "pycld2"],
        "delta": ["deltalake>=1.8"],
        "dialogue": ["httpx2>=2.19", "pypdf>=7.5", "torch>=2.16", "trafilatura>=2.4", "transformers>=5.27.1"],
        "neural": ["onnx>=1.24", "onnxruntime>=1.32", "torch>=2.16"],
        "rebuild": ["regex>=2027.1.8", "wordfreq>=3.1.1"],
        "serve": [
            "anyio>=4.17",
            "fastapi>=0.171",
            "httptools>=0.9",
            "pydantic-core>=2.50.5",
            "starlette>=1.11.2",
            "uvicorn[standard]>=0.59.1,<1",  # serve/connections.py subclasses its protocol
        ],
        "spacy": ["spacy>=3.8.21"],
        "dev": [
            "datasets",
            "datatrove",
            "deltalake",
            "duckdb",
            "httpx",
            "hypothesis",
            "mypy",
            "onnx",
            'onnxruntime; python_version<"3.15"',  # it has no build for 3.15, where its tests are skipped
            "playwright",
            "polars",
            "psutil",
            "pyspark[connect]",
            "pytest>=9.2",
            "pytest-xdist",
            "regex",
            "ruff",
            "spacy",
            "types-PyYAML",
        ],
    },
)
