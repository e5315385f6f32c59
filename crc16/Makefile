include ../util/make/folder.mk
