from apps.home.papers import neocognitron, thesis

PAPERS = {paper.slug: paper for paper in [thesis.PAPER, neocognitron.PAPER]}
