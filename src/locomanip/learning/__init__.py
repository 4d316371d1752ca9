"""Training: recipes, and the learners that follow them. Only running one imports torch."""

from locomanip.learning.diffusion.settings import Diffusion
from locomanip.learning.generic import recipes_of
from locomanip.learning.model_based.settings import ModelBased
from locomanip.learning.ppo.settings import PPO
from locomanip.learning.recipe import Recipe, Stage, within
from locomanip.learning.sac.settings import SAC
from locomanip.learning.training import Result, train

__all__ = [
    "PPO",
    "SAC",
    "Diffusion",
    "ModelBased",
    "Recipe",
    "Result",
    "Stage",
    "recipes_of",
    "train",
    "within",
]
