from apps.home.papers import thesis

PAPERS = {paper.slug: paper for paper in [thesis.PAPER]}
