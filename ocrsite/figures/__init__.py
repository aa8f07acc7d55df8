"""Plotly figures and pictures as plain data, for pages and for self-contained files alike.

A figure is a JSON-ready dict, which `static/js/chart.js` themes and draws. Plotly's own graph
objects would validate every array, at many times the cost of serving the page.
"""
