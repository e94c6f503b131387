"""Write the samples in data/ and the manual's pictures. Usage: python -m scripts.samples [NAME ...]"""

import sys

from scripts.samples import files, pictures, report

JOBS = frozendict(
    data=files.write_samples,
    samples=pictures.samples,
    tutorial=pictures.tutorial,
    concepts=pictures.concepts,
    ridges=pictures.ridges,
    phase=pictures.phase,
    training=pictures.training,
    report=report.photograph_report,
)

for name in sys.argv[1:] or JOBS:
    JOBS[name]()
