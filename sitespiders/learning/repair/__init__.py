"""Finds a description's broken rules again on today's page, and keeps the rest."""

from sitespiders.learning.repair.repairer import Repair, repair, repair_description

__all__ = ["Repair", "repair", "repair_description"]
