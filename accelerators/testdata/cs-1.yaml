version: 1
extends: cs-3
description: Cerebras CS-1
source: arXiv 2010.03660. Its solver works in 16 bits, of which each core does four fused multiply-adds a cycle.
cores: 380000
clock: 0.9 GHz
fp32: 0.684 PFLOP/s
matrix: 2.7 PFLOP/s
shared_cache: 18 GB
shared_cache_bandwidth: 9 PB/s
unverified: [cores, clock, fp32, matrix, shared_cache, shared_cache_bandwidth]
