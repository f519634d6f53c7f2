"""The bundled model and icon, installed as toxoscope.resources."""
