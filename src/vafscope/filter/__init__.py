"""TLsub: telling true calls from false ones, learned from labelled call sets."""
