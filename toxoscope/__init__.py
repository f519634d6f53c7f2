"""Finds Toxoplasma gondii tachyzoites in micrographs."""

__version__ = "0.2.0"
