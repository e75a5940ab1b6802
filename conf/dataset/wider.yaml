cache: data/prepared/wider
