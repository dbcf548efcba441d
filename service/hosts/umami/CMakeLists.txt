feynjit_add_template(feynjit_umami EXPORTS "umami_*" SOURCES batch.cpp umami.cpp)
