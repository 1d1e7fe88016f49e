"""From an ensemble to what a spectrometer sees, in stages of rising cost."""
