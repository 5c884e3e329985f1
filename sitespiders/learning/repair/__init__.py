"""Find a description's broken rules again on today's page, and keep the rest."""

from sitespiders.learning.repair.repairs import Repair, repair, repair_description

__all__ = ["Repair", "repair", "repair_description"]
