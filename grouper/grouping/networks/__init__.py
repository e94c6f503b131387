"""The grouping stage for a user's matrix: read it as links, survey them, and run a method at the scale found."""

lazy from grouper.grouping.networks.games import group_network
lazy from grouper.grouping.networks.partitions import partition_network
lazy from grouper.grouping.networks.readings import reinterpret

__all__ = ["group_network", "partition_network", "reinterpret"]
