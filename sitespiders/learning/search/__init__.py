"""Work out how a shop is asked: from a results address, a form, a SearchAction or OpenSearch."""
