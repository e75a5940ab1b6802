# The same, with Muon's orthogonalised steps for hidden convolutions up to this wide.
defaults: [adamw, _self_]

muon_width: 256
