cache: data/prepared/heads
