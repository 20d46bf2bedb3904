from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="dravlid",
    version="0.2.0",
    description="Word-level language identification for code-mixed Indian social-media text",
    long_description=(Path(__file__).parent / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=[*find_packages(include=["dravlid", "dravlid.*"]), "dravlid.conf"],
    package_dir={"dravlid.conf": "conf"},
    include_package_data=True,
    entry_points={
        "console_scripts": ["dravlid = dravlid.cli:main"],
        "spacy_factories": ["dravlid = dravlid.spacy_component:make_component"],
    },
    # .ci/run tests with each of these, and of the users' extras but torch, at its lowest version.
    install_requires=[
        'backports.zstd>=1; python_version<"3.14"',  # Arrow refuses zstd's long window
        # Wheels of the archived fasttext module. Earlier ones start training from uninitialised memory.
        "fasttext-community>=0.11.9",
        "filelock>=3.24",
        "jinja2>=3.1",
        "llvmlite>=0.44",
        "msgspec>=0.21",  # its errors became ValueErrors
        "numba>=0.61.2,<0.69",  # kernels/numba_internals.py depends on its private parts
        "numpy>=2.2",
        "packaging>=23",
        "pandas>=2.3,<3",  # PySpark does not support pandas 3
        "py4j>=0.10.9.7",
        "pyarrow>=21",
        "pydantic>=2.8",
        "pyspark>=3.5",
        "python-calamine>=0.5.4",
        "pyyaml>=6",
        "rich>=13",
        "scikit-learn>=1.7",
        "scipy>=1.14",
        "xlsxwriter>=3.2",
    ],
    extras_require={
        "benchmarks": ["matplotlib", "psutil", "pycld2"],
        "delta": ["deltalake>=1.5"],
        "dialogue": ["httpx2>=2", "pypdf>=6", "torch>=2.6", "trafilatura>=2", "transformers>=5"],
        "neural": ["onnx>=1.16", "onnxruntime>=1.19", "torch>=2.6"],
        "rebuild": ["regex>=2023.10.3", "wordfreq>=3.1"],
        "serve": [
            "anyio>=4",
            "fastapi>=0.115",
            "httptools>=0.6",
            "pydantic-core>=2.20",
            "starlette>=0.37.2",
            "uvicorn[standard]>=0.30,<1",  # serve/connections.py subclasses its protocol
        ],
        "spacy": ["spacy>=3.8.2"],
        "dev": [
            "datasets",
            "datatrove",
            "deltalake",
            "duckdb",
            "httpx",
            "hypothesis",
            "mypy",
            "playwright",
            "polars",
            "psutil",
            "pyspark[connect]",
            "pytest>=8.3",
            "pytest-xdist",
            "regex",
            "ruff",
            "spacy",
            "types-PyYAML",
        ],
    },
)
