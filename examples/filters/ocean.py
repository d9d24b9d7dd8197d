"""Filters for satellite granules in netCDF. They need NumPy, netCDF4 and Pillow."""

import io
import tempfile
from pathlib import Path

import numpy as np
from netCDF4 import Dataset
from PIL import Image, ImageDraw

import weir

# These are the sea's surface temperature in GHRSST products, and its height anomaly in those of altimeters.
USUAL_VARIABLES = ["analysed_sst", "sea_surface_temperature", "ssha"]


def netcdf_files(files):
    return [file for file in files if file.name.endswith(".nc")]


@weir.filter(columns={"mean": float, "title": str})
def summary(granule, out, variable=None):
    """Gives the title of a granule's first netCDF file, and the mean and a picture of one of its variables."""
    files = netcdf_files(granule.files)
    if not files:
        return
    with Dataset(files[0].path) as dataset:
        out.columns(title=getattr(dataset, "title", None))
        values = np.ma.masked_invalid(choose(dataset.variables, variable)[:].astype(float))
    if values.count():
        out.columns(mean=values.mean())
        png = io.BytesIO()
        picture(np.ma.atleast_1d(values.squeeze())).save(png, "PNG")
        out.blob("browse.png", png.getvalue())


def choose(variables, wanted):
    """The variable that is wanted, or else a usual one, or else the largest that holds numbers."""
    for name in [wanted, *USUAL_VARIABLES]:
        if name in variables:
            return variables[name]
    return max((v for v in variables.values() if np.issubdtype(v.dtype, np.number)), key=lambda v: v.size)


def picture(values):
    """Draws a grid as a map from blue to red, and the values along a track as a plot."""
    levels = (values - values.min()) / (values.max() - values.min() or 1)
    if levels.ndim == 1:
        image = Image.new("RGB", (720, 240), "white")
        points = [(719 * i / len(levels), 239 * (1 - levels[i])) for i in np.flatnonzero(~np.ma.getmaskarray(levels))]
        ImageDraw.Draw(image).point(points, "navy")
        return image
    grid = levels.reshape(-1, *levels.shape[-2:])[0][::-1]  # Most grids start in the south.
    colours = np.ma.dstack([grid, 1 - abs(2 * grid - 1), 1 - grid])
    image = Image.fromarray((255 * colours).filled(128).astype(np.uint8))
    image.thumbnail((720, 720))
    return image


def same_values(originals, replacements):
    """Raises unless each replacement has the variables of its original, with the same values."""
    paths = {file.name: file.path for file in originals}
    for file in netcdf_files(replacements):
        with open_raw(paths[file.name]) as before, open_raw(file.path) as after:
            compare(before, after)


def compare(before, after):
    for name, variable in before.variables.items():
        np.testing.assert_array_equal(after.variables[name][...], variable[...], err_msg=f"{name} has changed")
    for name, group in before.groups.items():
        compare(group, after.groups[name])


@weir.filter(replaces=True, check=same_values)
def compress(granule, out, level=4):
    """A transform that writes each netCDF file anew as netCDF-4, compressed with zlib."""
    for file in netcdf_files(granule.files):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "compressed.nc")
            with open_raw(file.path) as source, Dataset(path, "w") as target:
                copy(source, target, level)
            out.replace(file.name, path)


def open_raw(path):
    """Opens a file so that its values are read as they are stored, with no scaling and no mask."""
    dataset = Dataset(path)
    dataset.set_auto_maskandscale(False)
    return dataset


def copy(source, target, level):
    target.setncatts(source.__dict__)
    for name, dimension in source.dimensions.items():
        target.createDimension(name, None if dimension.isunlimited() else len(dimension))
    for name, variable in source.variables.items():
        attributes = dict(variable.__dict__)
        fill = attributes.pop("_FillValue", None)
        new = target.createVariable(
            name, variable.datatype, variable.dimensions, compression="zlib", complevel=level, fill_value=fill
        )
        new.setncatts(attributes)
        new.set_auto_maskandscale(False)
        new[...] = variable[...]
    for name, group in source.groups.items():
        copy(group, target.createGroup(name), level)
