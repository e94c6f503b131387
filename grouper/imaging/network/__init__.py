"""One convolutional network that gives, for each pixel, evidence of boundaries, ridges, cells and the main object."""

from grouper.imaging.network.inference import evidence
from grouper.imaging.network.models import Model, ModelLike, load_model, model_record

__all__ = ["Model", "ModelLike", "evidence", "load_model", "model_record"]
