"""Descriptions written for the Perl module WWW::SpiTract, converted without running Perl."""

from sitespiders.description.perl.converter import Conversion, convert_perl

__all__ = ["Conversion", "convert_perl"]
