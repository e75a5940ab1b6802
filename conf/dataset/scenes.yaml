cache: data/prepared/scenes
