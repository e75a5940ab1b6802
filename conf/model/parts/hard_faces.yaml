# What `accurate` and `fast` learn besides 300-W: profiles, everyday faces, and what a face the wrong way up looks like.
# The demo's drawn faces need none of it.
mix:
  turned: {cache: data/prepared/turned, share: "${choose:${profile.synthetic},0,0.14}"}
  taught: {cache: data/prepared/taught, share: "${choose:${profile.synthetic},0,0.07}", optional: true}
  wider: {cache: data/prepared/wider, share: "${choose:${profile.synthetic},0,0.08}", optional: true}
samples:
  overturned: ${choose:${profile.synthetic},0,0.015}
