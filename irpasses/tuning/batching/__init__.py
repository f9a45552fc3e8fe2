"""On a CPU, runs several groups in lockstep, one in each lane. It suits items that reach across their arrays."""
