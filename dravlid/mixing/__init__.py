"""Code-mixing measures, for one post and over a corpus."""

from dravlid.mixing.counts import INDEPENDENT, MIXED, post_cmi, roles_of
from dravlid.mixing.measures import Measures, measure, measure_corpus

__all__ = ["INDEPENDENT", "MIXED", "Measures", "measure", "measure_corpus", "post_cmi", "roles_of"]
