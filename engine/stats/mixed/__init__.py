"""Mixed models, for studies that sample stimuli or clusters as well as people."""
