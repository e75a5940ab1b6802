cache: data/prepared/distilled
