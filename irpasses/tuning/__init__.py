"""Lets one physical item run several of a group's items: a few on a GPU, all of them on a CPU."""
