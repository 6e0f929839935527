//! A task graph that runs: actors, typed channels, block counters and a reachability walk.
