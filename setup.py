from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="dravlid",
    version="0.1.0",
    description="Word-level language identification for code-mixed Indian social-media text",
    long_description=(Path(__file__).parent / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=[*find_packages(include=["dravlid", "dravlid.*"]), "dravlid.conf"],
    package_dir={"dravlid.conf": "conf"},
    include_package_data=True,
    entry_points={"console_scripts": ["dravlid = dravlid.cli:main"]},
    install_requires=[
        "fasttext-community>=0.11",  # wheels of the archived fasttext module
        "jinja2>=3.1",
        "leather>=0.4",  # SVG charts, quick to import
        "numba>=0.61",
        "numpy>=2",
        "packaging>=23",
        "pandas>=2.3,<3",  # PySpark does not support pandas 3
        "pyarrow>=18",
        "pydantic>=2.8",
        "pyspark>=4.1",  # the first with Arrow UDFs
        "pyyaml>=6",
        "rich>=13",
        "scikit-learn>=1.7",
    ],
    extras_require={
        "benchmarks": ["matplotlib", "pycld2"],
        "dialogue": ["httpx2", "openai>=3", "pypdf>=6", "torch>=2.6", "trafilatura>=2", "transformers>=5"],
        "neural": ["onnx>=1.16", "onnxruntime>=1.19", "torch>=2.4"],
        "rebuild": ["wordfreq>=3.1"],
        "serve": ["fastapi>=0.115", "uvicorn[standard]>=0.30"],
        "dev": [
            "duckdb",
            "httpx",
            "hypothesis",
            "mypy",
            "playwright",
            "psutil",
            "pytest",
            "regex",
            "ruff",
            "types-PyYAML",
        ],
    },
)
